-- Gives all that student :other has to student :kept. Attempts are numbered anew, in the order they came.
UPDATE attempts SET student_id = :kept, number = -id WHERE student_id IN (:kept, :other);
UPDATE attempts
SET number = (SELECT count(*) FROM attempts AS earlier
              WHERE earlier.task = attempts.task AND earlier.student_id = :kept AND earlier.id <= attempts.id)
WHERE student_id = :kept;
UPDATE adjustments SET student_id = :kept WHERE student_id = :other;
DELETE FROM released_marks
WHERE student_id = :kept AND status = 'missing'
  AND task IN (SELECT task FROM released_marks WHERE student_id = :other);
UPDATE OR IGNORE released_marks SET student_id = :kept WHERE student_id = :other;
DELETE FROM released_marks WHERE student_id = :other;
UPDATE OR REPLACE spent_late_days SET student_id = :kept WHERE student_id = :other;
UPDATE moves SET student_id = :kept WHERE student_id = :other;
DELETE FROM identifiers WHERE student_id = :other;
DELETE FROM teams WHERE student_id = :other;
DELETE FROM students WHERE id = :other;
