-- Clicks that total_blocks does not have yet, of the 16,384 links whose ids start at region * 16384. Each gain
-- is three varints: a link's place in the region, its clicks and its bot clicks. A link may have several.
CREATE TABLE total_gains (
  region INTEGER PRIMARY KEY,
  gains BLOB NOT NULL
) STRICT;
