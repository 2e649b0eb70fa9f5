-- Moderation. From here on a link's state may also be 4: held until its scan.

CREATE TABLE reports (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  link_id INTEGER NOT NULL,
  at INTEGER NOT NULL,
  source TEXT NOT NULL,
  reason TEXT NOT NULL,
  resolution TEXT NOT NULL  -- empty while it is open
) STRICT;
CREATE INDEX reports_by_link ON reports (link_id);
CREATE INDEX open_reports ON reports (id) WHERE resolution = '';

CREATE TABLE scans (
  link_id INTEGER PRIMARY KEY,
  fingerprint INTEGER NOT NULL,  -- of the destinations that were scanned
  verdict INTEGER NOT NULL       -- 0 clean, 1 unsafe, 2 failed
) STRICT;

-- A hash of each host that a banned link leads to.
CREATE TABLE banned_hosts (
  link_id INTEGER NOT NULL,
  host_hash INTEGER NOT NULL,
  PRIMARY KEY (link_id, host_hash)
) STRICT, WITHOUT ROWID;
CREATE INDEX banned_hosts_by_hash ON banned_hosts (host_hash);

-- How far each job that follows the audit log or sweeps the links has come.
CREATE TABLE job_marks (
  job TEXT PRIMARY KEY,
  mark INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
