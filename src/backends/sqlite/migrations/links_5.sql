-- Every row has moved to the tables of the migration before.

DROP TABLE positional_links;
DROP TABLE stems;
DROP TABLE create_answers;
DELETE FROM job_marks WHERE job LIKE 'conversion of %';

-- The claims that keep the answers under idempotency keys.
CREATE VIEW create_answers AS SELECT * FROM claims WHERE kind = 1;
