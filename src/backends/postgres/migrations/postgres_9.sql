SELECT pg_advisory_xact_lock(1282307148, 2);

ALTER TABLE segments ADD COLUMN gaps bigint;
CREATE INDEX early_segments ON segments (id) WHERE gaps IS NULL AND grain = 0;
CREATE TABLE dictionaries (segment_id bigint PRIMARY KEY, labels bytea NOT NULL);
ALTER TABLE dictionaries ALTER labels SET STORAGE EXTERNAL;

-- An older node takes the new blocks for damage, and may delete them when it merges. It can still add segments,
-- but only a transaction that has named this format or a later one can remove any.
CREATE FUNCTION linnet_guard_segments() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF coalesce(nullif(current_setting('linnet.click_format', true), ''), '0')::int < 9 THEN
    RAISE 'a newer Linnet has upgraded the database, so this node must be upgraded before it can rewrite clicks';
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER guard_blocks BEFORE DELETE ON blocks EXECUTE FUNCTION linnet_guard_segments();
CREATE TRIGGER guard_overviews BEFORE DELETE ON overviews EXECUTE FUNCTION linnet_guard_segments();
-- It would also take an erasure for finished, having found no click that it could read.
CREATE TRIGGER guard_erasures BEFORE UPDATE ON erasures EXECUTE FUNCTION linnet_guard_segments();

-- An older node would erase a workspace and leave its shared reports.
SELECT pg_advisory_xact_lock(1282307148, 'store'::regclass::oid::int);
ALTER FUNCTION linnet_begin_write_8() RENAME TO linnet_begin_write_9;
