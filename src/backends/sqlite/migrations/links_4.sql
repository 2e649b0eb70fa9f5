-- Links get a tagged record, and every name is claimed in one table. The rows of the old tables move over in
-- batches, before the next migration.

DROP INDEX links_to_archive;
ALTER TABLE links RENAME TO positional_links;

-- A generated code decrypts to its row's id, so it needs no index, and new rows go at the end.
CREATE TABLE links (
  id INTEGER PRIMARY KEY,
  domain_id INTEGER NOT NULL,
  workspace_id INTEGER NOT NULL,
  creator_id INTEGER NOT NULL,
  code TEXT NOT NULL,
  target TEXT NOT NULL,    -- empty unless the link is live
  title TEXT NOT NULL,
  tags TEXT NOT NULL,      -- one to a line
  form INTEGER NOT NULL,   -- 0 live, 1 archived, 2 erased
  state INTEGER NOT NULL,  -- 0 active, 1 disabled, 2 quarantined, 3 banned, 4 held, 5 flagged
  is_deleted INTEGER NOT NULL,
  expires_at INTEGER,
  created_at INTEGER NOT NULL,
  version INTEGER NOT NULL,
  clicks_spent INTEGER NOT NULL,
  record BLOB NOT NULL,    -- every other field
  starts_at INTEGER,       -- these three repeat the record, for lists
  max_clicks INTEGER,
  earlier_clicks INTEGER
) STRICT;

CREATE INDEX links_by_age ON links (workspace_id, created_at);
CREATE INDEX links_to_archive ON links (expires_at) WHERE expires_at IS NOT NULL AND target <> '';

-- Which link each name stands for, other than a link's own.
CREATE TABLE claims (
  kind INTEGER NOT NULL,   -- 0 a stem, 1 an idempotency key, 2 a turn at reusing a target
  scope INTEGER NOT NULL,  -- a stem's domain, or a key's caller
  name BLOB NOT NULL,
  item INTEGER NOT NULL,
  workspace_id INTEGER NOT NULL,
  creator_id INTEGER NOT NULL,
  link_id INTEGER NOT NULL,
  lapses_at INTEGER,
  fingerprint BLOB NOT NULL,
  answer BLOB NOT NULL,
  UNIQUE (kind, scope, name, item)
) STRICT;

CREATE INDEX claims_to_lapse ON claims (lapses_at) WHERE lapses_at IS NOT NULL;

-- The audit entry that a delivery tells of, or 0 for clicks.
ALTER TABLE deliveries ADD COLUMN audit_id INTEGER NOT NULL DEFAULT 0;
UPDATE deliveries SET audit_id = ifnull(body ->> '$.data.id', 0) WHERE json_valid(body);

-- From here on an audit entry whose action is empty means link.created.
