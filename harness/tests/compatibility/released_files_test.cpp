#include "tests/compatibility/released_files.hpp"

namespace warpgrade::testing {
namespace {

// Fields may be added, but every released one keeps its value.
void check_keeps_fields(const Json& released, const Json& now) {
  for (const Json& difference : Json::diff(released, now)) {
    const Json::json_pointer path(difference["path"].get<std::string>());
    CHECK_MESSAGE((difference["op"] == "add" && now[path.parent_pointer()].is_object()), difference.dump());
  }
}

TEST_CASE("compatibility: the gradebook of 5057fab exports the same marks") {
  const ReleasedFiles released;
  CHECK(released.run({"export", "--format", "csv"}).standard_output == released.answer("course.csv"));
  for (const std::string task : {"twice", "square"}) {
    CAPTURE(task);
    CHECK(released.run({"export", task, "--format", "csv"}).standard_output ==
          released.answer(task + ".csv"));
    check_keeps_fields(Json::parse(released.answer(task + ".json")),
                       Json::parse(released.run({"export", task, "--format", "json"}).standard_output));
  }
}

TEST_CASE("compatibility: the gradebook of 5057fab keeps its sources and evidence and history") {
  const ReleasedFiles released;
  const ProcessResult shown = released.run({"show", "twice", "s2", "--sources", "sources"});
  REQUIRE(shown.succeeded());
  CHECK(read_file(released.course() / "sources/s2.cu") ==
        read_file(released.course() / "assignments/twice/examples/no-guard.cu"));
  CHECK_SAYS(released.run({"show", "twice", "s2"}).standard_output, "[out-of-bounds]");
  CHECK_SAYS(released.run({"show", "twice", "s6"}).standard_output, "a missing semicolon");
  REQUIRE(released.run({"report", "-o", "site"}).succeeded());
  CHECK_SAYS(read_file(released.course() / "site/twice/students/student-two.html"), "global load sectors");
  CHECK_SAYS(released.run({"grade", "twice", "sources"}).standard_error, "released");
}

SLOW_TEST_CASE("compatibility: the kit of 5057fab gives the same points") {
  const ReleasedFiles released;
  const fs::path example = released.course() / "assignments/twice/examples/no-guard.cu";
  const Result before = decode_result(released.answer("kit-no-guard.json"));
  const Result now = check_source(released.kit(), read_file(example));
  CHECK(now.score == before.score);
  CHECK(now.pending == before.pending);
  CHECK(kinds_in(now.findings) == kinds_in(before.findings));
  CHECK(check_source(released.kit(), read_file(released.course() / "reference/twice.cu")).findings.empty());
}

}  // namespace
}  // namespace warpgrade::testing
