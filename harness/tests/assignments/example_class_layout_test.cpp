// The course that scripts/example-class.sh lays out for `./dev demo`.
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

SLOW_TEST_CASE("example class: every student hands in every task") {
  const TempFolder folder;
  const fs::path course = folder.path() / "course";
  const ProcessResult laid_out = execute({repository("scripts/example-class.sh"), course}, folder.path());
  REQUIRE_MESSAGE(laid_out.succeeded(), laid_out.standard_error);
  REQUIRE(run_warpgrade({"roster", "roster.csv"}, course).code == 0);
  CHECK(read_file(course / "downloads/matmul/ben/matmul.cu") ==
        read_file(repository("submissions/matmul/missing-second-barrier.cu")));
  CHECK(read_file(course / "downloads/matmul/uma/matmul.cu") == read_file(repository("reference/matmul.cu")));
  CHECK_SAYS(read_file(course / "downloads/matmul.csv"), "nia,2026-03-07 04:59\n");

  for (const std::string& task : task_names(course)) {
    INFO(task);
    const std::string download = "downloads/" + task;
    const ProcessResult preview =
        run_warpgrade({"grade", task, download, "--times", download + ".csv", "--dry-run", "--json"}, course);
    REQUIRE_MESSAGE(preview.code == 0, preview.standard_error);
    CHECK(Json::parse(preview.standard_output)["submissions"].size() == 24);
  }
  CHECK_SAYS(execute({repository("scripts/example-class.sh"), course}, folder.path()).standard_error,
             "is there already");
}

}  // namespace
}  // namespace warpgrade::testing
