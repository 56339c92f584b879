#include "gradebook/gradebook.hpp"

#include <SQLiteCpp/Database.h>

#include "gradebook/schema.hpp"
#include "report/export.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

struct Stored {
  TempFolder folder;
  fs::path file = folder.path() / "grades.db";

  Gradebook open() const { return {file, Gradebook::IfMissing::create}; }
  bool record(const std::string& student, const std::string& source, double score) const {
    return open().record(student, {{"a.cu", source}}, {.built = true},
                         {.task = "scale", .score = score, .max = 100});
  }
};

TEST_CASE_FIXTURE(Stored, "gradebook: every attempt keeps its source and the latest counts") {
  const std::string bytes("first\0\xFF", 7);
  const std::string student = "o'name\"; DROP TABLE students; --";
  CHECK(record(student, bytes, 10));
  CHECK_FALSE(record(student, bytes, 10));
  CHECK(record(student, bytes, 20));
  CHECK(record(student, "second", 5));
  Gradebook gradebook = open();
  CHECK(gradebook.history("scale", student).size() == 3);
  REQUIRE(gradebook.current("").size() == 1);
  CHECK(gradebook.current("scale")[0].attempt == 2);
  CHECK(gradebook.current("scale")[0].result.score == 5);
  CHECK(gradebook.sources_of("scale", student, 1).at("a.cu") == bytes);
  CHECK(gradebook.evidence_for("scale", student, {{"a.cu", "second"}}));
  CHECK_FALSE(gradebook.evidence_for("scale", student, {{"a.cu", "third"}}));
}

TEST_CASE_FIXTURE(Stored, "gradebook: a migration keeps the grades and a failed one changes nothing") {
  record("student", "source", 10);
  std::vector steps(migrations().begin(), migrations().end());
  steps.emplace_back("ALTER TABLE students ADD COLUMN email TEXT");
  steps.emplace_back("not SQL");
  SQLite::Database database(file, SQLite::OPEN_READWRITE);
  CHECK_THROWS(migrate(database, steps));
  CHECK(open().current("scale").size() == 1);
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

TEST_CASE("export: names stay text in a spreadsheet and unassessed points are blank") {
  Result result{.task = "scale", .status = Status::pending, .score = 7.5, .max = 20, .pending = 10};
  result.criteria = {{.id = "correct", .points = 7.5, .max = 10}, {.id = "speed", .max = 10, .pending = 10}};
  CHECK(export_csv({{"=SUM(1,\"2\")", 1, "today", result}}) ==
        "student,task,status,score,max,pending,bonus,attempt,graded_at,gpu,points:correct,points:speed\n"
        "\"'=SUM(1,\"\"2\"\")\",scale,pending,7.5,20,10,0,1,today,,7.5,\n");
}

}  // namespace
}  // namespace warpgrade::testing
