// Starting trusted programs.
#include "system/process.hpp"

#include <csignal>

#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

TEST_CASE("process: arguments and environment arrive as given and both streams come back") {
  const ProcessResult result =
      run_trusted({"/bin/sh",
                   {"-c", R"(printf '%s|' "$1" "$A" "$AB" "${HOME-unset}"; echo oops >&2; exit 7)", "sh",
                    "\"two words\" $x"},
                   {{"A", "x=y:z"}, {"AB", ""}}});
  CHECK(result.standard_output == "\"two words\" $x|x=y:z||unset|");
  CHECK(result.code == 7);
  CHECK(failure_text(result) == "oops");
  CHECK(current_environment().at("PATH") == environment_value("PATH"));
}

TEST_CASE("process: a signal and a hang and a missing program are told apart") {
  const ProcessResult killed = run_trusted({"/bin/sh", {"-c", "kill -TERM $$"}});
  CHECK(killed.ending == Ending::signalled);
  CHECK(killed.code == SIGTERM);
  CHECK(failure_text(run_trusted({.program = "/bin/sleep", .arguments = {"600"}, .wall_seconds = 0.05})) ==
        "it did not end in time");
  CHECK_SAYS(error_of([] { run_trusted({"/no/such/program"}); }), "cannot start /no/such/program");
}

}  // namespace
}  // namespace warpgrade::testing
