-- The tables are those of the embedded store, whose migrations explain them, but for what is noted here.

-- A node of format 1 would make links without claiming their stems, so it can no longer begin a write.
ALTER FUNCTION linnet_begin_write() RENAME TO linnet_begin_write_2;
CREATE FUNCTION linnet_begin_write() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  RAISE 'a newer Linnet has upgraded the database, so this node must be upgraded before it can write';
END $$;

ALTER TABLE scans ADD COLUMN recheck_at bigint;
UPDATE scans SET recheck_at = 0 WHERE verdict = 1;
CREATE INDEX scans_to_recheck ON scans (recheck_at) WHERE recheck_at IS NOT NULL;

ALTER TABLE deliveries ADD COLUMN nonce bigint NOT NULL DEFAULT 0;

CREATE TABLE click_receipts (link_id bigint, receipt bytea, at bigint NOT NULL, PRIMARY KEY (link_id, receipt));
CREATE INDEX click_receipts_by_age ON click_receipts (at);

CREATE TABLE unread_batches (run bigint, sequence bigint, batch bytea NOT NULL, PRIMARY KEY (run, sequence));

-- A claim is on the slot that a link named as its stem would have.
CREATE TABLE stems (stem text COLLATE "C" PRIMARY KEY, workspace_id bigint NOT NULL, link_id bigint NOT NULL);

-- While any slots are being copied, every new claim is noted. A copy of one that stays does no harm.
ALTER TABLE touched ADD COLUMN stem text;
CREATE FUNCTION linnet_note_stems() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO touched (stem) SELECT stem FROM written WHERE (SELECT giving IS NOT NULL FROM shard);
  RETURN NULL;
END $$;
CREATE TRIGGER inserted AFTER INSERT ON stems REFERENCING NEW TABLE AS written EXECUTE FUNCTION linnet_note_stems();

-- From here on a shard's URL is sealed, under a key that a copy of this database does not have.
UPDATE shards SET url = '';

-- When ids were last leased. If that was before the server started, the counter steps.
ALTER TABLE store ADD COLUMN leased_at timestamptz;
ALTER TABLE store ALTER leased_at SET DEFAULT clock_timestamp();
