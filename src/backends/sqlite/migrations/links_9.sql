-- Lists have an index of their own, outside the store. So nothing needs this table, or writes the columns starts_at,
-- max_clicks and earlier_clicks of `links`, which stay because dropping one would rewrite every row.
DROP TABLE link_tags;

-- From here on a row of `links` in the erased form may be an extra alias, and a claim of the kind 3 is on an external id.
