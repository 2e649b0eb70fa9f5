-- Times are milliseconds since 1970, and days are days since then, in UTC.

-- The last batch of each run of a server that was folded.
CREATE TABLE fold_marks (
  run INTEGER PRIMARY KEY,
  sequence INTEGER NOT NULL
) STRICT;

-- The totals of the 256 links whose ids start at block * 256: for each, its clicks and its bot clicks, as
-- varints. One row for many links keeps a fold's cost low however its clicks are spread.
CREATE TABLE total_blocks (
  block INTEGER PRIMARY KEY,
  totals BLOB NOT NULL
) STRICT;

-- Some of one day's clicks. It is written whole, and only ever replaced whole.
CREATE TABLE segments (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  day INTEGER NOT NULL,
  grain INTEGER NOT NULL,  -- 0 raw, 1 minute, 2 quarter hour, 3 day
  earliest INTEGER NOT NULL,
  latest INTEGER NOT NULL,
  bytes INTEGER NOT NULL
) STRICT;
CREATE INDEX segments_by_day ON segments (day);
CREATE INDEX segments_by_grain ON segments (grain, day);

-- A segment's rows, in order of link and then of time, cut into batches.
CREATE TABLE blocks (
  id INTEGER PRIMARY KEY,
  segment_id INTEGER NOT NULL,
  first_link INTEGER NOT NULL,
  last_link INTEGER NOT NULL,
  earliest INTEGER NOT NULL,
  latest INTEGER NOT NULL,
  batch BLOB NOT NULL
) STRICT;
CREATE INDEX blocks_by_link ON blocks (segment_id, last_link, first_link, earliest, latest);

-- A whole segment rolled up: for a workspace's links on one domain (link_id 0), and for each busy link.
CREATE TABLE overviews (
  segment_id INTEGER NOT NULL,
  workspace_id INTEGER NOT NULL,
  link_id INTEGER NOT NULL,
  domain_id INTEGER NOT NULL,
  batch BLOB NOT NULL,
  link_counts BLOB NOT NULL,  -- empty for a link
  UNIQUE (segment_id, workspace_id, link_id, domain_id)
) STRICT;

-- Clicks up to erased_at are dropped when they are folded. Segments up to next_segment may still hold some.
CREATE TABLE erasures (
  link_id INTEGER PRIMARY KEY,
  erased_at INTEGER NOT NULL,
  next_segment INTEGER NOT NULL
) STRICT;
CREATE INDEX erasures_by_time ON erasures (erased_at);
CREATE INDEX erasures_under_way ON erasures (next_segment) WHERE next_segment > 0;

CREATE TABLE misses (
  day INTEGER NOT NULL,
  domain_id INTEGER NOT NULL,
  code TEXT NOT NULL,  -- empty for those that are not listed
  visits INTEGER NOT NULL,
  PRIMARY KEY (day, domain_id, code)
) STRICT, WITHOUT ROWID;

CREATE TABLE visitor_keys (
  day INTEGER PRIMARY KEY,
  key BLOB NOT NULL
) STRICT;
