#include "course/gradebook/gradebook.hpp"

#include <SQLiteCpp/Database.h>

#include "course/gradebook/schema.hpp"
#include "course/marks/course_marks.hpp"
#include "judge/scoring/result_json.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

struct Stored {
  TempFolder folder;
  fs::path file = folder.path() / "grades.db";

  Gradebook open() const { return {file, Gradebook::IfMissing::create}; }
  Attempt hand_in(const std::string& name, const std::string& source, double score) const {
    Gradebook gradebook = open();
    Directory directory = gradebook.directory();
    const StudentId student =
        directory.candidates_for(name).empty() ? directory.add({name}) : directory.named(name);
    gradebook.save(directory);
    Attempt attempt = gradebook.add_attempt("scale", student, {{"a.cu", source}}, {});
    gradebook.record(attempt.id, {.built = true}, {.task = "scale", .score = score, .max = 100});
    return attempt;
  }
};

TEST_CASE_FIXTURE(Stored, "gradebook: every attempt keeps its source and every grading is kept once") {
  const std::string bytes("first\0\xFF", 7);
  const std::string student = "o'name\"; DROP TABLE students; --";
  const Attempt first = hand_in(student, bytes, 10);
  Gradebook gradebook = open();
  CHECK_FALSE(gradebook.record(first.id, {.built = true}, {.task = "scale", .score = 10, .max = 100}));
  CHECK(gradebook.record(first.id, {.built = true}, {.task = "scale", .score = 20, .max = 100}));
  CHECK(hand_in(student, "second", 5).number == 2);
  CHECK(gradebook.history("scale", first.student).size() == 3);
  CHECK(gradebook.records("scale").at(first.student).attempts.at(0).grading->result.score == 20);
  CHECK(gradebook.sources_of(first.id).at("a.cu") == bytes);
  CHECK(gradebook.evidence_for("scale", source_hash({{"a.cu", "second"}})));
  CHECK_FALSE(gradebook.evidence_for("scale", source_hash({{"a.cu", "third"}})));
  CHECK(SQLite::Database(file).execAndGet("PRAGMA journal_mode").getString() == "delete");
}

TEST_CASE_FIXTURE(Stored, "gradebook: two rows that are one person keep all their attempts") {
  const StudentId first = hand_in("one", "a", 10).student;
  const StudentId second = hand_in("two", "b", 20).student;
  hand_in("one", "c", 30);
  Gradebook gradebook = open();
  gradebook.add_adjustment("scale", {.student = first});
  Directory directory = gradebook.directory();
  directory.merge(second, first);
  gradebook.save(directory);
  CHECK(gradebook.directory().students().size() == 1);
  const Record record = gradebook.records("scale").at(second);
  CHECK(record.adjustments.size() == 1);
  REQUIRE(record.attempts.size() == 3);
  for (const Attempt& attempt : record.attempts) CHECK(attempt.grading->result.score == 10 * attempt.number);
}

TEST_CASE_FIXTURE(Stored, "gradebook: one of the first schema opens with its marks") {
  {
    SQLite::Database database(file, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    migrate(database, migrations().first(1));
    database.exec(fmt::format(
        "INSERT INTO students VALUES (1, 'ada'); INSERT INTO attempts VALUES (1, 1, 'scale', 1, 'hash');"
        "INSERT INTO gradings VALUES (1, 1, 'then', 'graded', 7, 10, 0, 0, '', '', '', '', '{}', '{{}}')",
        encode_result({.task = "scale", .score = 7, .max = 10})));
  }
  Gradebook gradebook = open();
  const CourseMarks course(gradebook, {});
  CHECK(course.marks_for("scale").marks.at(0).result.score == 7);
  CHECK(course.directory().match({{.ids = {{IdKind::label, "ada"}}}}).front().by_id);
}

TEST_CASE_FIXTURE(Stored,
                  "gradebook: a failed migration changes nothing and a newer schema is refused untouched") {
  hand_in("student", "source", 10);
  std::vector steps(migrations().begin(), migrations().end());
  steps.emplace_back("ALTER TABLE students ADD COLUMN email TEXT");
  steps.emplace_back("not SQL");
  SQLite::Database database(file, SQLite::OPEN_READWRITE);
  CHECK_THROWS(migrate(database, steps));
  CHECK(open().attempts("scale").size() == 1);
  steps.pop_back();
  migrate(database, steps);
  CHECK(database.execAndGet("SELECT score FROM grades, students WHERE email IS NULL").getInt() == 10);

  const std::string before = read_file(file);
  CHECK_SAYS(error_of([&] { open(); }), "a newer warpgrade");
  CHECK(read_file(file) == before);
}

TEST_CASE_FIXTURE(Stored, "gradebook: other files are refused untouched") {
  SQLite::Database(file, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE).exec("CREATE TABLE recipes (name)");
  CHECK_SAYS(error_of([&] { open(); }), "another program");
  write_file(file, "student,score\nsomebody,100\n");
  CHECK_THROWS_AS(open(), InputError);
  CHECK(read_file(file) == "student,score\nsomebody,100\n");
}

}  // namespace
}  // namespace warpgrade::testing
