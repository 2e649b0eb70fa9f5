-- From here on a link's state may also be 5: in quarantine for the threat service's verdict.

-- On the default domain: for each stem that a longer name has, the first link that had one. The server fills it in
-- for the links that are here already, and then leaves the mark 'stems' in job_marks.
CREATE TABLE stems (
  stem TEXT PRIMARY KEY,
  workspace_id INTEGER NOT NULL,
  link_id INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The forms that have just spent one of a link's max_clicks. A receipt is a hash of a form's nonce and its sender.
CREATE TABLE click_receipts (
  link_id INTEGER NOT NULL,
  receipt BLOB NOT NULL,
  at INTEGER NOT NULL,
  PRIMARY KEY (link_id, receipt)
) STRICT, WITHOUT ROWID;
CREATE INDEX click_receipts_by_age ON click_receipts (at);

-- When a verdict that keeps its link in quarantine expires. 0 marks one whose link may still have the state 2.
ALTER TABLE scans ADD COLUMN recheck_at INTEGER;
UPDATE scans SET recheck_at = 0 WHERE verdict = 1;
CREATE INDEX scans_to_recheck ON scans (recheck_at) WHERE recheck_at IS NOT NULL;

-- A random part of a delivery's webhook-id. Those that were queued before it have 0, and keep the id that they had.
ALTER TABLE deliveries ADD COLUMN nonce INTEGER NOT NULL DEFAULT 0;
