-- wrk's requests. Arguments: zipf|sweep|cycle|one CODES_FILE SEED [close], or create API_KEY SEED.

local function lines(path)
  local all = {}
  for line in io.lines(path) do all[#all + 1] = line end
  return all
end

local function user_agents()
  local shapes = {
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%d.0.0.0 Safari/537.36",
    "Mozilla/5.0 (Linux; Android 14; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%d.0.0.0 Mobile Safari/537.36",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) " ..
      "CriOS/%d.0.0.0 Mobile/15E148 Safari/604.1",
    "Mozilla/5.0 (Macintosh; Intel Mac OS X 10.15; rv:109.0) Gecko/20100101 Firefox/%d.0",
  }
  local agents = {}
  for i = 0, 199 do agents[i + 1] = shapes[i % 4 + 1]:format(90 + math.floor(i / 4)) end
  return agents
end

-- Everything after the path, for each of 50,000 visitors.
local function visitors(connection)
  local agents, all = user_agents(), {}
  for i = 1, 50000 do
    all[i] = table.concat({
      " HTTP/1.1",
      "Host: " .. wrk.host .. ":" .. wrk.port,
      "Connection: " .. connection,
      "Upgrade-Insecure-Requests: 1",
      "User-Agent: " .. agents[i % #agents + 1],
      "Accept: text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,image/apng,*/*;q=0.8",
      "Sec-Fetch-Site: cross-site",
      "Sec-Fetch-Mode: navigate",
      "Sec-Fetch-Dest: document",
      "Referer: https://site" .. i % 47 .. ".example.org/",
      "Accept-Encoding: gzip, deflate, br, zstd",
      "Accept-Language: en-US,en;q=0.9",
      ("X-Forwarded-For: %d.%d.%d.%d"):format(math.random(11, 99), math.random(0, 255), i / 250, i % 250 + 1),
      "\r\n",
    }, "\r\n")
  end
  return all
end

local next_request

function init(args)
  local mode, count = args[1], 0
  if mode == "create" then
    local fields = { Authorization = "Bearer " .. args[2], ["Content-Type"] = "application/json" }
    next_request = function()
      count = count + 1
      local target = ("https://www.example.com/%s/%010d"):format(("x"):rep(75), count)
      return wrk.format("POST", "/api/v1/urls", fields, '{"long_url":"' .. target .. '"}')
    end
    return
  end

  math.randomseed(1)
  local codes, tails = lines(args[2]), visitors(args[4] or "keep-alive")
  math.randomseed(tonumber(args[3]))
  local span = math.log(#codes + 1)
  local pick = ({
    -- Zipf with exponent 1, by the inverse of its continuous distribution.
    zipf = function() return math.floor(math.exp(math.random() * span)) end,
    one = function() return 1 end,
    cycle = function()
      count = count + 1
      return count % #codes + 1
    end,
    sweep = function()
      count = count + 1
      if count > #codes + 1000 then os.exit(0) end
      return count % #codes + 1
    end,
  })[mode]
  next_request = function() return "GET /" .. codes[pick()] .. tails[math.random(#tails)] end
end

function request()
  return next_request()
end

function done(summary, latency)
  local errors = summary.errors
  io.write(("result %d %d %d %d\n"):format(summary.requests, summary.duration, latency:percentile(99),
    errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
