#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

TEST_CASE("help: internal commands are left out and still answer") {
  const std::string help = run_warpgrade({"--help"}).standard_output;
  const Words offered = split(run_warpgrade({"--complete", ""}).standard_output, '\n');
  CHECK_SAYS(help, "\n  grade ");
  CHECK(std::ranges::count(offered, "grade") == 1);
  for (const std::string command : {"work", "gradescope"}) {
    CHECK_FALSE(contains(help, "\n  " + command + " "));
    CHECK(std::ranges::count(offered, command) == 0);
    CHECK_SAYS(run_warpgrade({command, "--help"}).standard_output, "Example: warpgrade " + command);
  }
}

}  // namespace
}  // namespace warpgrade::testing
