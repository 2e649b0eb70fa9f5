-- Times are milliseconds since 1970, in UTC.

-- One row.
CREATE TABLE store (
  code_generator INTEGER NOT NULL,  -- 0 counter, 1 snowflake
  code_alphabet INTEGER NOT NULL,   -- 0 base62, 1 base58
  code_length INTEGER NOT NULL,
  ignores_case INTEGER NOT NULL,
  code_key BLOB NOT NULL,
  next_id INTEGER NOT NULL DEFAULT 1,
  targets_indexed_through INTEGER NOT NULL DEFAULT 0,
  accounts_version INTEGER NOT NULL DEFAULT 0,
  next_record_id INTEGER NOT NULL DEFAULT 2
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
  version INTEGER NOT NULL,
  options BLOB NOT NULL,
  clicks_spent INTEGER NOT NULL
) STRICT;
CREATE INDEX links_to_archive ON links (expires_at) WHERE expires_at IS NOT NULL AND target <> '';

-- An archived link's row keeps its place, and has its target, title, metadata and options emptied into one of these.
CREATE TABLE archives (
  id INTEGER PRIMARY KEY,
  links BLOB NOT NULL
) STRICT;
CREATE TABLE archived_links (
  link_id INTEGER PRIMARY KEY,
  archive_id INTEGER NOT NULL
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
  options BLOB NOT NULL,
  clicks_spent INTEGER NOT NULL,
  UNIQUE (caller_id, idempotency_key, item)
) STRICT;

-- Only an erasure ever changes a row, by emptying before and after.
CREATE TABLE audit (
  id INTEGER PRIMARY KEY,
  workspace_id INTEGER NOT NULL,
  actor_id INTEGER NOT NULL,  -- 0 anonymous, 1 the admin key, or else a user's or a key's record
  at INTEGER NOT NULL,
  action TEXT NOT NULL,
  link_id INTEGER NOT NULL,   -- one of these two is 0
  record_id INTEGER NOT NULL,
  before TEXT NOT NULL,
  after TEXT NOT NULL
) STRICT;
CREATE INDEX audit_by_workspace ON audit (workspace_id);
CREATE INDEX audit_by_link ON audit (link_id);
CREATE TRIGGER audit_keeps_its_rows BEFORE DELETE ON audit
BEGIN SELECT raise(ABORT, 'The audit log is append-only.'); END;

-- Workspaces, users, keys, domains and the like, each a JSON object. accounts/records.hpp has their fields.
CREATE TABLE account_records (
  kind TEXT NOT NULL,
  id INTEGER NOT NULL,
  fields TEXT NOT NULL,
  PRIMARY KEY (kind, id)
) STRICT, WITHOUT ROWID;
INSERT INTO account_records VALUES
  ('workspace', 1, json_object('name', 'default', 'created_at', strftime('%Y-%m-%dT%H:%M:%SZ'))),
  ('domain', 1, json_object('workspace', 1, 'created_at', strftime('%Y-%m-%dT%H:%M:%SZ')));

-- The last audit entry that a webhook's deliveries were made from.
CREATE TABLE webhook_marks (
  webhook_id INTEGER PRIMARY KEY,
  audit_id INTEGER NOT NULL
) STRICT;

CREATE TABLE deliveries (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  webhook_id INTEGER NOT NULL,
  attempts INTEGER NOT NULL DEFAULT 0,
  due_at INTEGER NOT NULL DEFAULT 0,
  last_error TEXT NOT NULL DEFAULT '',
  body TEXT NOT NULL
) STRICT;
CREATE INDEX deliveries_by_webhook ON deliveries (webhook_id);
