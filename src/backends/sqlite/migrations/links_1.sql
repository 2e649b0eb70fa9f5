-- Times are milliseconds since 1970, in UTC.

-- One row.
CREATE TABLE store (
  code_generator INTEGER NOT NULL,  -- 0 counter, 1 snowflake
  code_alphabet INTEGER NOT NULL,   -- 0 base62, 1 base58
  code_length INTEGER NOT NULL,
  ignores_case INTEGER NOT NULL,
  code_key BLOB NOT NULL,
  next_id INTEGER NOT NULL DEFAULT 1,
  targets_indexed_through INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A generated code decrypts to its row's id, so it needs no index, and new rows go at the end.
CREATE TABLE links (
  id INTEGER PRIMARY KEY,
  domain_id INTEGER NOT NULL,
  workspace_id INTEGER NOT NULL,
  creator_id INTEGER NOT NULL,
  code TEXT NOT NULL,
  target TEXT NOT NULL,
  redirect_type INTEGER NOT NULL,
  state INTEGER NOT NULL,  -- 0 active, 1 disabled, 2 quarantined, 3 banned
  is_deleted INTEGER NOT NULL,
  expires_at INTEGER,
  title TEXT NOT NULL,
  tags TEXT NOT NULL,  -- one to a line
  metadata TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  version INTEGER NOT NULL
) STRICT;

-- Every code that does not decrypt to its link's id.
CREATE TABLE indexed_codes (
  domain_id INTEGER NOT NULL,
  code_key TEXT NOT NULL,
  link_id INTEGER NOT NULL,
  PRIMARY KEY (domain_id, code_key)
) STRICT, WITHOUT ROWID;

CREATE TABLE link_tags (
  workspace_id INTEGER NOT NULL,
  tag TEXT NOT NULL,
  link_id INTEGER NOT NULL,
  PRIMARY KEY (workspace_id, tag, link_id)
) STRICT, WITHOUT ROWID;

-- The links up to store.targets_indexed_through, by the XXH3 of their target.
CREATE TABLE link_targets (
  target_hash INTEGER NOT NULL,
  link_id INTEGER NOT NULL,
  PRIMARY KEY (target_hash, link_id)
) STRICT, WITHOUT ROWID;

-- The change feed. Positions have no gaps, and the newest row is never removed.
CREATE TABLE changes (
  position INTEGER PRIMARY KEY,
  domain_id INTEGER NOT NULL,
  code_key TEXT NOT NULL,
  version INTEGER NOT NULL
) STRICT;

-- What each item under an idempotency key was answered: the link as it was then.
CREATE TABLE create_answers (
  caller_id INTEGER NOT NULL,
  idempotency_key TEXT NOT NULL,
  item INTEGER NOT NULL,
  fingerprint BLOB NOT NULL,
  answered_at INTEGER NOT NULL,
  was_reused INTEGER NOT NULL,
  id INTEGER NOT NULL,
  domain_id INTEGER NOT NULL,
  workspace_id INTEGER NOT NULL,
  creator_id INTEGER NOT NULL,
  code TEXT NOT NULL,
  target TEXT NOT NULL,
  redirect_type INTEGER NOT NULL,
  state INTEGER NOT NULL,
  is_deleted INTEGER NOT NULL,
  expires_at INTEGER,
  title TEXT NOT NULL,
  tags TEXT NOT NULL,
  metadata TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  version INTEGER NOT NULL,
  UNIQUE (caller_id, idempotency_key, item)
) STRICT;
