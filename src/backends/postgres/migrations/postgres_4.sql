-- Every row has been converted, so this version's nodes may read and write.

ALTER TABLE links RENAME COLUMN coming_record TO record;
ALTER FUNCTION linnet_begin_write_3() RENAME TO linnet_begin_write_4;

DROP TABLE stems, create_answers;
DROP FUNCTION linnet_note_stems, linnet_slot_of_answer;
DELETE FROM job_marks WHERE job LIKE 'conversion of %';
