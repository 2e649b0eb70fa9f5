-- Every gap that any of the segment's rows has. Null for an early segment, whose blocks are all batches.
ALTER TABLE segments ADD COLUMN gaps INTEGER;
CREATE INDEX early_segments ON segments (id) WHERE gaps IS NULL AND grain = 0;

-- The values of a segment's traits, to which its columns and its overviews refer.
CREATE TABLE dictionaries (
  segment_id INTEGER PRIMARY KEY,
  labels BLOB NOT NULL
) STRICT;
