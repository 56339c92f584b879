-- Who the students are, when they handed in, and what staff have decided.
-- Gradings and adjustments are only ever added to: taking one back is a new row.

-- students.name is the handle that exports show, and never changes.
ALTER TABLE students ADD COLUMN full_name TEXT NOT NULL DEFAULT '';
ALTER TABLE students ADD COLUMN enrolled INTEGER NOT NULL DEFAULT 0;

CREATE TABLE identifiers (
  student_id INTEGER NOT NULL REFERENCES students,
  kind       TEXT NOT NULL,
  value      TEXT NOT NULL,
  task       TEXT NOT NULL  -- empty unless it holds for one task only
);
CREATE INDEX identifiers_by_student ON identifiers (student_id);
INSERT INTO identifiers SELECT id, 'label', name, '' FROM students;

CREATE TABLE teams (
  student_id INTEGER NOT NULL REFERENCES students,
  task       TEXT NOT NULL,  -- empty for every task
  team       TEXT NOT NULL,
  PRIMARY KEY (student_id, task)
);

CREATE TABLE tasks (
  name        TEXT PRIMARY KEY,
  title       TEXT NOT NULL DEFAULT '',
  max         REAL NOT NULL,
  policy      TEXT NOT NULL DEFAULT '',  -- course.yaml as it was when the task was last graded or released
  released_at TEXT NOT NULL DEFAULT '',
  released_by TEXT NOT NULL DEFAULT ''
);
INSERT INTO tasks (name, max) SELECT task, max(max) FROM grades GROUP BY task;

ALTER TABLE attempts ADD COLUMN origin TEXT NOT NULL DEFAULT '';     -- its name in the download
ALTER TABLE attempts ADD COLUMN handed_in TEXT NOT NULL DEFAULT '';  -- without an offset, in the course's zone
ALTER TABLE attempts ADD COLUMN marked_late INTEGER NOT NULL DEFAULT 0;
ALTER TABLE attempts ADD COLUMN upload INTEGER NOT NULL DEFAULT 0;   -- the platform's number for it
ALTER TABLE attempts ADD COLUMN team TEXT NOT NULL DEFAULT '';
ALTER TABLE attempts ADD COLUMN problem TEXT NOT NULL DEFAULT '';    -- why it is not graded
ALTER TABLE attempts ADD COLUMN corrects INTEGER REFERENCES attempts;
CREATE INDEX attempts_by_source ON attempts (task, source_hash);

CREATE TABLE adjustments (
  id         INTEGER PRIMARY KEY,
  task       TEXT NOT NULL,
  student_id INTEGER NOT NULL REFERENCES students,
  action     TEXT NOT NULL,
  subject    TEXT NOT NULL,
  value      TEXT NOT NULL,
  attempt_id INTEGER REFERENCES attempts,
  who        TEXT NOT NULL,
  why        TEXT NOT NULL,
  made_at    TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now'))
);
CREATE INDEX adjustments_by_student ON adjustments (task, student_id);

CREATE TABLE released_marks (
  task       TEXT NOT NULL,
  student_id INTEGER NOT NULL REFERENCES students,
  status     TEXT NOT NULL,
  score      REAL NOT NULL,
  bonus      REAL NOT NULL,
  comments   TEXT NOT NULL,
  PRIMARY KEY (task, student_id)
);
