CREATE TABLE certificates (name text PRIMARY KEY, serial bigint NOT NULL UNIQUE, record text NOT NULL);

-- What each running node last said of itself, for `linnet doctor`.
CREATE TABLE nodes (id bigint PRIMARY KEY, seen_at timestamptz NOT NULL, report text NOT NULL);

ALTER FUNCTION linnet_begin_write_6() RENAME TO linnet_begin_write_7;
