-- Attempts with their sources, and gradings with their evidence.

CREATE TABLE students (
  id   INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE
);

CREATE TABLE attempts (
  id          INTEGER PRIMARY KEY,
  student_id  INTEGER NOT NULL REFERENCES students,
  task        TEXT NOT NULL,
  number      INTEGER NOT NULL,  -- from 1, for each student and task
  source_hash TEXT NOT NULL,
  UNIQUE (task, student_id, number)
);

CREATE TABLE files (
  attempt_id INTEGER NOT NULL REFERENCES attempts,
  name       TEXT NOT NULL,
  content    BLOB NOT NULL,
  PRIMARY KEY (attempt_id, name)
);

CREATE TABLE gradings (
  id         INTEGER PRIMARY KEY,
  attempt_id INTEGER NOT NULL REFERENCES attempts,
  graded_at  TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
  status     TEXT NOT NULL,
  score      REAL NOT NULL,
  max        REAL NOT NULL,
  pending    REAL NOT NULL,
  bonus      REAL NOT NULL,
  task_hash  TEXT NOT NULL,
  seed       TEXT NOT NULL,
  toolkit    TEXT NOT NULL,
  gpu        TEXT NOT NULL,
  result     TEXT NOT NULL,  -- JSON, as `check --json` prints it
  evidence   TEXT NOT NULL   -- JSON
);
CREATE INDEX gradings_by_attempt ON gradings (attempt_id);

CREATE VIEW history AS
SELECT attempts.task, students.name AS student, attempts.number AS attempt, attempts.source_hash, gradings.*
FROM gradings
JOIN attempts ON attempts.id = gradings.attempt_id
JOIN students ON students.id = attempts.student_id;

-- The latest grading of each student's latest attempt.
CREATE VIEW grades AS
SELECT history.*
FROM history
JOIN attempts AS this ON this.id = history.attempt_id
WHERE history.id = (SELECT max(id) FROM gradings WHERE attempt_id = this.id)
  AND this.number = (SELECT max(number) FROM attempts WHERE task = this.task AND student_id = this.student_id);
