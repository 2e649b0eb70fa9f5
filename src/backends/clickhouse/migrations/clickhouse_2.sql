-- gaps is a set of the bits in clicks/click.hpp. Its default is right for what an older version stored or still stores:
-- a roll-up that a move brought (28), a visitor sketch or a sampled row (5), a shed click (6), or a whole one (4).
ALTER TABLE clicks
  ADD COLUMN IF NOT EXISTS region LowCardinality(String),
  ADD COLUMN IF NOT EXISTS city LowCardinality(String),
  ADD COLUMN IF NOT EXISTS utm_source LowCardinality(String),
  ADD COLUMN IF NOT EXISTS utm_medium LowCardinality(String),
  ADD COLUMN IF NOT EXISTS utm_campaign LowCardinality(String),
  ADD COLUMN IF NOT EXISTS utm_term LowCardinality(String),
  ADD COLUMN IF NOT EXISTS utm_content LowCardinality(String),
  ADD COLUMN IF NOT EXISTS bot_kind LowCardinality(String) DEFAULT if(is_bot AND device = 'preview', 'preview', ''),
  ADD COLUMN IF NOT EXISTS gaps UInt8 DEFAULT multiIf(
    run = 0 AND weight > 0 AND if(is_bot, device = '', visitor = 0), 28, weight = 0, 5, browser = '', 6, weight > 1, 5, 4);

-- A roll-up is now of one cell, which has the values of cell_traits or is empty, and of one set of gaps. A row with no
-- gaps is an older version's, and the constraint keeps such a node from adding more.
ALTER TABLE clicks_by_minute
  ADD COLUMN IF NOT EXISTS region Map(String, UInt64) DEFAULT map('', clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS city Map(String, UInt64) DEFAULT map('', clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS utm_source Map(String, UInt64) DEFAULT map('', clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS utm_medium Map(String, UInt64) DEFAULT map('', clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS utm_campaign Map(String, UInt64) DEFAULT map('', clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS utm_term Map(String, UInt64) DEFAULT map('', clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS utm_content Map(String, UInt64) DEFAULT map('', clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS bot_kind Map(String, UInt64) DEFAULT map('', bot_clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS cell Array(String) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS gaps UInt8,
  MODIFY ORDER BY (workspace_id, link_id, at, cell, gaps);
ALTER TABLE clicks_by_minute ADD CONSTRAINT IF NOT EXISTS has_gaps CHECK gaps != 0;

ALTER TABLE clicks_by_quarter_hour
  ADD COLUMN IF NOT EXISTS region Map(String, UInt64) DEFAULT map('', clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS city Map(String, UInt64) DEFAULT map('', clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS utm_source Map(String, UInt64) DEFAULT map('', clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS utm_medium Map(String, UInt64) DEFAULT map('', clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS utm_campaign Map(String, UInt64) DEFAULT map('', clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS utm_term Map(String, UInt64) DEFAULT map('', clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS utm_content Map(String, UInt64) DEFAULT map('', clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS bot_kind Map(String, UInt64) DEFAULT map('', bot_clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS cell Array(String) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS gaps UInt8,
  MODIFY ORDER BY (workspace_id, link_id, at, cell, gaps);
ALTER TABLE clicks_by_quarter_hour ADD CONSTRAINT IF NOT EXISTS has_gaps CHECK gaps != 0;

ALTER TABLE clicks_by_day
  ADD COLUMN IF NOT EXISTS region Map(String, UInt64) DEFAULT map('', clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS city Map(String, UInt64) DEFAULT map('', clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS utm_source Map(String, UInt64) DEFAULT map('', clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS utm_medium Map(String, UInt64) DEFAULT map('', clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS utm_campaign Map(String, UInt64) DEFAULT map('', clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS utm_term Map(String, UInt64) DEFAULT map('', clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS utm_content Map(String, UInt64) DEFAULT map('', clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS bot_kind Map(String, UInt64) DEFAULT map('', bot_clicks) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS cell Array(String) CODEC(ZSTD),
  ADD COLUMN IF NOT EXISTS gaps UInt8,
  MODIFY ORDER BY (workspace_id, link_id, at, cell, gaps);
ALTER TABLE clicks_by_day ADD CONSTRAINT IF NOT EXISTS has_gaps CHECK gaps != 0;

-- The days that are not sealed are rolled up anew, by cell. Their windows are opened before their roll-ups go, so
-- that questions read the raw clicks meanwhile.
INSERT INTO marks
SELECT DISTINCT kind, if(kind = 1, quarter, day), (SELECT greatest(toUnixTimestamp64Micro(now64(6)), max(marked) + 1) FROM marks), 0
FROM (SELECT DISTINCT toInt64(toUnixTimestamp(toStartOfFifteenMinutes(at))) * 1000 AS quarter, quarter - quarter % 86400000 AS day FROM clicks)
ARRAY JOIN [1, 2] AS kind
WHERE day NOT IN (SELECT at FROM marks WHERE marks.kind = 3);

DELETE FROM clicks_by_minute WHERE gaps = 0 AND toDate(at) IN (
  SELECT DISTINCT toDate(at) FROM clicks EXCEPT SELECT toDate(intDiv(at, 1000), 'UTC') FROM marks WHERE kind = 3);

DELETE FROM clicks_by_quarter_hour WHERE gaps = 0 AND toDate(at) IN (
  SELECT DISTINCT toDate(at) FROM clicks EXCEPT SELECT toDate(intDiv(at, 1000), 'UTC') FROM marks WHERE kind = 3);

DELETE FROM clicks_by_day WHERE gaps = 0 AND toDate(at) IN (
  SELECT DISTINCT toDate(at) FROM clicks EXCEPT SELECT toDate(intDiv(at, 1000), 'UTC') FROM marks WHERE kind = 3);
