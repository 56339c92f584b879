#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

ProcessResult check_includes(const std::string& file, const std::string& included) {
  const TempFolder harness;
  write_file(harness.path() / file, fmt::format("#include \"{}\"\n", included));
  return execute({repository("scripts/check-includes.sh"), harness.path()}, harness.path());
}

TEST_CASE("lint: includes may point down the layers only") {
  CHECK(check_includes("judge/a.cpp", "system/files.hpp").succeeded());
  CHECK(check_includes("authoring/a.cpp", "output/pages/view.hpp").succeeded());
  for (const auto& [folder, other] : {std::pair{"task", "judge"},
                                      {"judge", "simulator"},
                                      {"workflows", "output"},
                                      {"output", "workflows"},
                                      {"simulator", "drivers"}}) {
    const ProcessResult lint =
        check_includes(fmt::format("{}/a/b.hpp", folder), fmt::format("{}/c.hpp", other));
    CHECK(lint.code == 1);
    CHECK_SAYS(lint.standard_error, fmt::format("a/b.hpp:1: {}/ may not include {}/", folder, other));
  }
  CHECK_SAYS(check_includes("task/a.cpp", "../judge/c.hpp").standard_error, "without '..'");
  CHECK_SAYS(check_includes("util/a.cpp", "system/files.hpp").standard_error, "has no line");
}

}  // namespace
}  // namespace warpgrade::testing
