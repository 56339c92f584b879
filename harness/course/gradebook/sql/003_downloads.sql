-- Downloads and withdrawals, late days, what an adjustment was made for, and why marks moved.

-- How the copy of course.yaml is read (see PolicyFormat), and the name under which it knows the task.
ALTER TABLE tasks ADD COLUMN policy_format INTEGER NOT NULL DEFAULT 1;
ALTER TABLE tasks ADD COLUMN policy_key TEXT NOT NULL DEFAULT '';   -- empty unless the task was renamed
ALTER TABLE tasks ADD COLUMN task_hash TEXT NOT NULL DEFAULT '';    -- of the latest grade; empty if unknown
ALTER TABLE tasks ADD COLUMN seed_digest TEXT NOT NULL DEFAULT '';  -- of the secret seed; empty if unknown
ALTER TABLE tasks ADD COLUMN retired_at TEXT NOT NULL DEFAULT '';
-- JSON: the marks from before a grade that has not finished yet.
ALTER TABLE tasks ADD COLUMN baseline TEXT NOT NULL DEFAULT '';

-- The time that the download itself gives. handed_in differs from it where staff have overruled it.
ALTER TABLE attempts ADD COLUMN platform_time TEXT NOT NULL DEFAULT '';

-- The maximum that the points were meant for (0 if unknown), and the student's newest attempt at the time.
ALTER TABLE adjustments ADD COLUMN out_of REAL NOT NULL DEFAULT 0;
ALTER TABLE adjustments ADD COLUMN newest_attempt INTEGER NOT NULL DEFAULT 0;
UPDATE adjustments
SET newest_attempt = (SELECT coalesce(max(id), 0) FROM attempts
                      WHERE task = adjustments.task AND student_id = adjustments.student_id);
UPDATE adjustments
SET out_of = coalesce((SELECT max FROM tasks WHERE name = adjustments.task), 0)
WHERE action IN ('score', 'add', 'correction');
UPDATE adjustments
SET out_of = coalesce((SELECT json_extract(criterion.value, '$.max')
                       FROM grades, json_each(grades.result, '$.criteria') AS criterion
                       WHERE grades.attempt_id = adjustments.newest_attempt
                         AND json_extract(criterion.value, '$.id') = adjustments.subject), 0)
WHERE action = 'criterion';

CREATE TABLE downloads (
  id         INTEGER PRIMARY KEY,
  task       TEXT NOT NULL,
  path       TEXT NOT NULL,
  digest     TEXT NOT NULL,  -- of its entries' names and sources
  entered_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
  withdrawn  INTEGER NOT NULL DEFAULT 0
);

-- Every attempt that a download held, whether or not it was the first to bring it.
CREATE TABLE download_attempts (
  download_id INTEGER NOT NULL REFERENCES downloads,
  attempt_id  INTEGER NOT NULL REFERENCES attempts,
  PRIMARY KEY (download_id, attempt_id)
) WITHOUT ROWID;

-- Earlier schemas kept no downloads, so one without a path stands for them all.
INSERT INTO downloads (task, path, digest, entered_at) SELECT DISTINCT task, '', '', '' FROM attempts;
INSERT INTO download_attempts
SELECT downloads.id, attempts.id FROM downloads JOIN attempts USING (task) WHERE corrects IS NULL;

-- What a released task has taken from each student's budget of late days.
CREATE TABLE spent_late_days (
  task       TEXT NOT NULL,
  student_id INTEGER NOT NULL REFERENCES students,
  days       INTEGER NOT NULL,
  PRIMARY KEY (task, student_id)
) WITHOUT ROWID;

-- A line for each mark that moved without an adjustment of its own.
CREATE TABLE moves (
  id          INTEGER PRIMARY KEY,
  task        TEXT NOT NULL,
  student_id  INTEGER NOT NULL REFERENCES students,
  description TEXT NOT NULL,
  made_at     TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now'))
);

-- A withdrawal is an adjustment, and is taken back like any other.
CREATE VIEW withdrawn_attempts AS
SELECT attempt_id FROM adjustments AS withdrawal
WHERE action = 'withdraw'
  AND NOT EXISTS (SELECT 1 FROM adjustments
                  WHERE task = withdrawal.task AND student_id = withdrawal.student_id
                    AND action = 'undo' AND value = CAST(withdrawal.id AS TEXT));

-- The latest grading of each student's latest attempt that is not withdrawn.
DROP VIEW grades;
CREATE VIEW grades AS
SELECT history.*
FROM history
JOIN attempts AS this ON this.id = history.attempt_id
WHERE history.id = (SELECT max(id) FROM gradings WHERE attempt_id = this.id)
  AND this.number = (SELECT max(number) FROM attempts
                     WHERE task = this.task AND student_id = this.student_id AND id NOT IN withdrawn_attempts);
