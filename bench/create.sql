-- For pgbench: the rows that Linnet writes for one plain create. Its feed needs gapless positions, which a
-- sequence stands in for here.
WITH link AS (
  INSERT INTO links (id, domain_id, workspace_id, creator_id, created_at, version, clicks_spent, form, record,
    target_hash, slot, redirect_type, state, is_deleted, code_key, code, target, title, tags, options)
  SELECT id, 1, 1, 1, at, 1, 0, 0, '', hashint8extended(id, 0), id % 1024, 302, 0, 0, code, code,
    'https://www.example.com/' || repeat('x', 76) || lpad(id::text, 10, '0'), '', '', ''
  FROM (SELECT nextval('ids') AS id, (date_part('epoch', now()) * 1000)::bigint AS at) AS new,
    LATERAL left(encode(int8send(hashint8extended(id, 1)), 'base64'), 8) AS code
  ON CONFLICT DO NOTHING
  RETURNING id, code, created_at
), change AS (
  INSERT INTO changes SELECT id, 1, 1, code FROM link
)
INSERT INTO audit (workspace_id, actor_id, at, link_id, record_id, action, before, after)
SELECT 1, 1, created_at, id, 0, 'link.created', '', '' FROM link;
