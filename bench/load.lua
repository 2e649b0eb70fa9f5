-- wrk's requests. Arguments: zipf|sweep|cycle|one CODES_FILE SEED [close], or create API_KEY SEED.

local function lines(path)
  local all = {}
  for line in io.lines(path) do all[#all + 1] = line end
  return all
end

-- Everything after the path, from the file that VISITORS names.
local function visitors(connection)
  local all = {}
  for tail in io.open(os.getenv("VISITORS")):read("*a"):gmatch("%Z+") do
    all[#all + 1] = (tail:gsub("keep%-alive", connection))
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
