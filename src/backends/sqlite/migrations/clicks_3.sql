-- Batches that could not be decoded, kept as they came. They count nowhere. One from an outbox has its run and its
-- sequence. A block that a move to ClickHouse left has its segment's id, negated, and its own.
CREATE TABLE unread_batches (
  run INTEGER NOT NULL,
  sequence INTEGER NOT NULL,
  batch BLOB NOT NULL,
  PRIMARY KEY (run, sequence)
) STRICT;
