// check --sarif.
#include "output/sarif.hpp"

#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

SLOW_TEST_CASE("sarif: check places a finding at its line in the file as it was named") {
  const Course course;
  const std::string unguarded = edited(Course::solution, "if (i < n) ", "");
  course.write("my work/a#1.cu", unguarded);
  const ProcessResult process =
      course.run({"check", "scale", "my work/a#1.cu", "--sarif", "--backend", "sim"});
  CHECK(process.code == 1);
  const Json log = Json::parse(process.standard_output);
  CHECK(log["version"] == "2.1.0");
  const Json& first = log["runs"][0]["results"][0];
  CHECK(first["ruleId"] == "out-of-bounds");
  CHECK(first["level"] == "error");
  const Json& place = first["locations"][0]["physicalLocation"];
  CHECK(place["artifactLocation"]["uri"] == "my%20work/a%231.cu");
  CHECK_SAYS(line_of(unguarded, place["region"]["startLine"]), "out[i]");
  CHECK_SAYS(course.run({"check", "scale", "my work", "--sarif", "--json"}).standard_error, "one format");
}

TEST_CASE("sarif: every finding has a place and a rule and its text stays text") {
  Finding race{FindingKind::shared_race, "a[i](0) {1}", "Add a barrier.", "k.cuh", 4};
  race.related = {{"k.cuh", 9, "the write"}, {"library.h", 2, "not the student's"}};
  const Result result{.status = Status::review, .findings = {race, race, {FindingKind::unsupported, "?"}}};
  const Json run =
      Json::parse(render_sarif(result, {{"k.cuh", "src/k.cuh"}, {"main.cu", "src/main.cu"}}))["runs"][0];
  CHECK(run["tool"]["driver"]["rules"].size() == 2);
  CHECK(run["invocations"][0]["executionSuccessful"] == false);
  CHECK(run["results"][0]["message"]["text"] == "a[i] (0) {{1}}\nAdd a barrier.");
  REQUIRE(run["results"][0]["relatedLocations"].size() == 1);
  CHECK(run["results"][0]["relatedLocations"][0]["physicalLocation"]["region"]["startLine"] == 9);
  CHECK(run["results"][2]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "src/main.cu");
  CHECK(Json::parse(render_sarif({}, {}))["runs"][0]["results"] == Json::array());
}

TEST_CASE("sarif: a source is found under another name or deep in a folder") {
  const TempFolder folder;
  write_file(folder.path() / "old/scan.cu", "old");
  write_file(folder.path() / "part 2/mine.cu", "new");
  CHECK(fs::equivalent(locate_sources({{"scan.cu", "new"}}, {folder.path()}).at("scan.cu"),
                       folder.path() / "part 2/mine.cu"));
}

}  // namespace
}  // namespace warpgrade::testing
