-- Gives all that task :old has to task :new, which may have been graded already.
-- Attempts are numbered anew, in the order they came. The script is split at semicolons.
UPDATE attempts SET task = :new, number = -id WHERE task IN (:old, :new);
UPDATE attempts
SET number = (SELECT count(*) FROM attempts AS earlier
              WHERE earlier.task = :new AND earlier.student_id = attempts.student_id AND earlier.id <= attempts.id)
WHERE task = :new;
UPDATE adjustments SET task = :new WHERE task = :old;
UPDATE downloads SET task = :new WHERE task = :old;
UPDATE moves SET task = :new WHERE task = :old;
UPDATE identifiers SET task = :new WHERE task = :old;
UPDATE OR REPLACE teams SET task = :new WHERE task = :old;
UPDATE released_marks SET task = :new WHERE task = :old;
UPDATE spent_late_days SET task = :new WHERE task = :old;
-- The newer row describes the task better, unless the older one holds a release.
DELETE FROM tasks WHERE name = :old AND released_at = '' AND EXISTS (SELECT 1 FROM tasks WHERE name = :new);
UPDATE OR REPLACE tasks
SET name = :new, policy_key = coalesce(nullif(policy_key, ''), :old), baseline = ''
WHERE name = :old;
