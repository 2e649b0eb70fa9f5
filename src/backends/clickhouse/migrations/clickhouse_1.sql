-- Rows with the same sorting key are one row, so every read is FINAL. The leader sets each table's TTL from the
-- retention settings. Inserts are synced, because their clicks then leave the outbox or the topic's backlog.

-- A row with no weight is a crowd: the visitors of clicks that were merged into other rows.
CREATE TABLE IF NOT EXISTS clicks (
  workspace_id UInt32,
  link_id UInt64,
  domain_id UInt32,
  at DateTime64(3, 'UTC') CODEC(Delta, ZSTD),
  run UInt64 CODEC(ZSTD),  -- these three are the event's id
  sequence UInt64 CODEC(Delta, ZSTD),
  item UInt32 CODEC(ZSTD),
  weight UInt64 CODEC(ZSTD),
  is_bot Bool,
  visitor UInt32,
  country LowCardinality(String),
  referrer LowCardinality(String),
  device LowCardinality(String),
  browser LowCardinality(String),
  system LowCardinality(String),
  source LowCardinality(String),
  variant LowCardinality(String),
  crowd Array(UInt32),
  is_estimate Bool,
  received_at DateTime64(3, 'UTC') DEFAULT now64(3) CODEC(Delta, ZSTD),
  INDEX by_arrival received_at TYPE minmax
) ENGINE = ReplacingMergeTree PARTITION BY toDate(at) ORDER BY (workspace_id, link_id, at, run, sequence, item)
SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1, fsync_after_insert = 1, fsync_part_directory = 1;

-- A roll-up is never added to. It is worked out anew from the table before it, and the one with the later mark wins.
-- Its visitors are all of their hashes, or if it is an estimate, one for each register of a HyperLogLog.
CREATE TABLE IF NOT EXISTS clicks_by_minute (
  workspace_id UInt32,
  link_id UInt64,
  domain_id UInt32,
  at DateTime64(3, 'UTC') CODEC(Delta, ZSTD),
  clicks UInt64,
  bot_clicks UInt64,
  country Map(String, UInt64) CODEC(ZSTD),
  referrer Map(String, UInt64) CODEC(ZSTD),
  device Map(String, UInt64) CODEC(ZSTD),
  browser Map(String, UInt64) CODEC(ZSTD),
  system Map(String, UInt64) CODEC(ZSTD),
  source Map(String, UInt64) CODEC(ZSTD),
  variant Map(String, UInt64) CODEC(ZSTD),
  visitors Array(UInt32),
  is_estimate Bool,
  mark Int64,
  received_at DateTime64(3, 'UTC') DEFAULT now64(3) CODEC(Delta, ZSTD)
) ENGINE = ReplacingMergeTree(mark) PARTITION BY toDate(at) ORDER BY (workspace_id, link_id, at)
SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1, fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS clicks_by_quarter_hour AS clicks_by_minute;

CREATE TABLE IF NOT EXISTS clicks_by_day AS clicks_by_minute
ENGINE = ReplacingMergeTree(mark) PARTITION BY toYYYYMM(at) ORDER BY (workspace_id, link_id, at)
SETTINGS ttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1, fsync_after_insert = 1, fsync_part_directory = 1;

-- Kept for ever, for each link's totals. The day 1970-01-01 has the clicks that were no longer on record at a move.
CREATE TABLE IF NOT EXISTS link_days (
  link_id UInt64 CODEC(Delta, ZSTD),
  at DateTime64(3, 'UTC') CODEC(Delta, ZSTD),
  clicks UInt64 CODEC(ZSTD),
  bot_clicks UInt64 CODEC(ZSTD),
  mark Int64 CODEC(ZSTD)
) ENGINE = ReplacingMergeTree(mark) ORDER BY (link_id, at)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- When a window of time last had clicks added, and up to which such mark it has been rolled up. marks.hpp has the kinds.
CREATE TABLE IF NOT EXISTS marks (
  kind UInt8,
  at Int64,
  marked SimpleAggregateFunction(max, Int64),
  settled SimpleAggregateFunction(max, Int64)
) ENGINE = AggregatingMergeTree ORDER BY (kind, at)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- Clicks up to erased_at are dropped when they arrive. Those that were on their way go in a second pass.
CREATE TABLE IF NOT EXISTS erasures (
  erased_at DateTime64(3, 'UTC'),
  link_id UInt64,
  pass UInt8,
  received_at DateTime64(3, 'UTC') DEFAULT now64(3)
) ENGINE = ReplacingMergeTree(pass) ORDER BY (erased_at, link_id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- The links of a question that has too many for a parameter.
CREATE TABLE IF NOT EXISTS link_sets (set_id Int64, link_id UInt64, received_at DateTime DEFAULT now())
ENGINE = MergeTree ORDER BY (set_id, link_id) TTL received_at + INTERVAL 1 HOUR;

CREATE TABLE IF NOT EXISTS rejected_messages (
  partition Int32,
  offset Int64,
  cause String,
  message String,
  received_at DateTime DEFAULT now()
) ENGINE = ReplacingMergeTree ORDER BY (partition, offset, cityHash64(message)) TTL received_at + INTERVAL 7 DAY;
