-- One row.
CREATE TABLE outbox_identity (id INTEGER NOT NULL) STRICT;
INSERT INTO outbox_identity VALUES (random());

CREATE TABLE outbox (
  sequence INTEGER PRIMARY KEY AUTOINCREMENT,
  batch BLOB NOT NULL
) STRICT;

-- The last batch of each outbox that was folded.
CREATE TABLE fold_marks (
  outbox_id INTEGER PRIMARY KEY,
  sequence INTEGER NOT NULL
) STRICT;

-- The totals of the 256 links whose ids start at block * 256: for each, its clicks and its bot clicks, as
-- varints. One row for many links keeps a fold's cost low however its clicks are spread.
CREATE TABLE total_blocks (
  block INTEGER PRIMARY KEY,
  totals BLOB NOT NULL
) STRICT;
