-- Links get a tagged record, and every name is claimed in one table. The embedded store's migrations explain both.
-- The rows are converted in batches, before the next migration. Meanwhile no node can begin a write, and only older
-- nodes can read links, since the record does not have its name yet.

SELECT pg_advisory_xact_lock(1282307148, 'store'::regclass::oid::int);
ALTER FUNCTION linnet_begin_write_2() RENAME TO linnet_begin_write_3;

-- Older nodes go on redirecting. They find all that they need for that in the columns that stay in use: `options` and
-- `redirect_type` repeat the record, to find links that can be reused. They also select `metadata` and `updated_at`,
-- which hold nothing from here on, and can go once no such node can be running.
ALTER TABLE links
  ADD COLUMN form smallint NOT NULL DEFAULT 0,
  ADD COLUMN coming_record bytea NOT NULL DEFAULT '',
  ALTER metadata DROP NOT NULL,
  ALTER updated_at DROP NOT NULL;
-- An older node's write that was already waiting for its turn fails for lack of these.
ALTER TABLE links ALTER form DROP DEFAULT, ALTER coming_record DROP DEFAULT;

CREATE TABLE claims (
  scope bigint,
  item bigint,
  workspace_id bigint NOT NULL,
  creator_id bigint NOT NULL,
  link_id bigint NOT NULL,
  lapses_at bigint,
  kind smallint,
  slot smallint NOT NULL,  -- of the name, whatever its link's is
  name bytea,
  fingerprint bytea NOT NULL,
  answer bytea NOT NULL,
  PRIMARY KEY (kind, scope, name, item)
);

CREATE INDEX claims_to_lapse ON claims (lapses_at) WHERE lapses_at IS NOT NULL;

-- `touched` has what has been written to slots since their copying began: a link, or else a claim. A resharding that
-- was under way starts its copying again.
DROP TRIGGER inserted ON create_answers;
DROP TRIGGER deleted ON create_answers;
UPDATE shard SET giving = NULL;
DELETE FROM touched;
ALTER TABLE touched
  DROP COLUMN caller_id, DROP COLUMN idempotency_key, DROP COLUMN stem,
  ADD COLUMN kind smallint, ADD COLUMN scope bigint, ADD COLUMN name bytea, ADD COLUMN item bigint;

CREATE OR REPLACE FUNCTION linnet_note_touched() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  leaving bytea := (SELECT giving FROM shard ORDER BY identity LIMIT 1);
BEGIN
  IF leaving IS NULL THEN
    RETURN NULL;
  ELSIF TG_TABLE_NAME = 'links' THEN
    INSERT INTO touched (link_id) SELECT id FROM written WHERE get_byte(leaving, slot) = 1;
  ELSE
    INSERT INTO touched (kind, scope, name, item)
    SELECT kind, scope, name, item FROM written WHERE get_byte(leaving, slot) = 1;
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER inserted AFTER INSERT ON claims REFERENCING NEW TABLE AS written EXECUTE FUNCTION linnet_note_touched();
CREATE TRIGGER deleted AFTER DELETE ON claims REFERENCING OLD TABLE AS written EXECUTE FUNCTION linnet_note_touched();

-- A body's JSON may have \u0000, which PostgreSQL's own JSON functions refuse.
ALTER TABLE deliveries ADD COLUMN audit_id bigint NOT NULL DEFAULT 0;
UPDATE deliveries SET audit_id =
  coalesce(substring(body FROM '^\{"type":"[^"]*","timestamp":"[^"]*","data":\{"id":([0-9]+)')::bigint, 0);
ALTER TABLE deliveries ALTER audit_id DROP DEFAULT;
