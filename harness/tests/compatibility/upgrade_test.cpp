// What an upgrade may and may not do to the marks of a released gradebook.
#include "course/gradebook/gradebook.hpp"
#include "judge/stored_evidence.hpp"
#include "tests/compatibility/released_files.hpp"

namespace warpgrade::testing {
namespace {

TEST_CASE("upgrade: by itself it blocks neither a release nor a filled sheet") {
  const ReleasedFiles released;
  write_file(released.course() / "sheet.csv", "id,grade\ns1,\ns2,\n");
  const ProcessResult filled = released.run({"export", "square", "--fill", "sheet.csv", "--pending", "skip"});
  CHECK_MESSAGE(filled.succeeded(), filled.standard_error);
  CHECK_SAYS(filled.standard_error, "another version of warpgrade made marks of square");
  for (const std::string task : {"square", "twice"}) CHECK(released.run({"release", task}).succeeded());
  CHECK(released.run({"export", "--format", "csv"}).standard_output == released.answer("course.csv"));
}

TEST_CASE("upgrade: an edited task is noticed in a released gradebook too") {
  const ReleasedFiles released;
  const fs::path spec = released.course() / "assignments/square/task.yaml";
  write_file(spec, edited(read_file(spec), "points: 70", "points: 60"));
  CHECK_SAYS(released.run({"release", "square"}).standard_error, "older version of the task");
}

TEST_CASE("upgrade: an adjustment of the first release learns its maximum and its attempts") {
  const ReleasedFiles released;
  Gradebook gradebook(released.course() / "gradebook.db", Gradebook::IfMissing::fail);
  const Record record = gradebook.records("twice").at(gradebook.directory().named("s1"));
  const auto style = std::ranges::find(record.adjustments, "style", &Adjustment::subject);
  REQUIRE(style != record.adjustments.end());
  CHECK(style->out_of == 10);
  CHECK(style->newest_attempt == record.attempts.back().id);
  CHECK(gradebook.downloads("twice").at(0).attempts.contains(record.attempts.back().id));
}

SLOW_TEST_CASE("upgrade: regrade previews and renews stale evidence and released marks wait for it") {
  const ReleasedFiles released;
  const ProcessResult preview = released.run({"regrade", "twice", "--backend", "sim"});
  CHECK_SAYS(preview.standard_error, "ran again what another version of warpgrade had judged");
  CHECK_SAYS(preview.standard_output, "Student Five");
  CHECK_SAYS(preview.standard_output, "judged again by this warpgrade");
  CHECK(released.run({"export", "twice", "--format", "csv"}).standard_output == released.answer("twice.csv"));

  REQUIRE(released.run({"regrade", "twice", "--backend", "sim", "--apply", "--why", "upgraded"}).succeeded());
  const auto shown = [&](const std::string& student) {
    return Json::parse(released.run({"show", "twice", student, "--json"}).standard_output);
  };
  CHECK(shown("s5")["status"] == "pending");
  CHECK(shown("s5")["score"] > 0);
  CHECK_FALSE(is_from_other_judge(shown("s5")["provenance"].get<Provenance>()));
  CHECK(shown("s1")["score"] == 108);
}

TEST_CASE("upgrade: a GPU's measurements outlive the evidence around them") {
  const Evidence stale{
      .provenance = {.gpu = "some card"},
      .on_gpu = {{"large", {.outcome = Outcome::right, .timing = Timing{1, 2}}}, {"lost", {}}}};
  Evidence renewed;
  keep_gpu_runs(stale, renewed);
  CHECK(renewed.on_gpu.size() == 1);
  CHECK(renewed.on_gpu.at("large").timing.value().milliseconds == 1);
  CHECK(renewed.provenance.gpu == "some card");
}

}  // namespace
}  // namespace warpgrade::testing
