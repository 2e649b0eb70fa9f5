-- An older node would give out external ids without claiming them.
SELECT pg_advisory_xact_lock(1282307148, 'store'::regclass::oid::int);
ALTER FUNCTION linnet_begin_write_7() RENAME TO linnet_begin_write_8;

-- Lists have an index of their own, outside the store.
DROP TABLE link_tags;
ALTER TABLE links DROP COLUMN words, DROP COLUMN max_clicks, DROP COLUMN earlier_clicks;
