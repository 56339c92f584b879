#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

// The checks by name.
Json diagnose(const Words& environment) {
  const ProcessResult process = Course().run({"doctor", "--json"}, environment);
  const Json report = Json::parse(process.standard_output);
  CHECK(process.code == (report["ok"] == true ? 0 : 3));
  Json checks;
  for (const Json& check : report["checks"]) checks[check["check"].get<std::string>()] = check;
  return checks;
}

SLOW_TEST_CASE("doctor: each sandbox that works is verified") {
  SKIP_UNLESS(detect_isolation() != Isolation::none, "no sandbox works here");
  for (const Isolation isolation : {Isolation::bubblewrap, Isolation::landlock}) {
    if (obstacle_to(isolation)) continue;
    Json checks = diagnose({fmt::format("WARPGRADE_SANDBOX={}", name_of(isolation))});
    for (const char* name : {"cache", "scratch", "compiler", "simulator", "sandbox", "limits", "tasks"})
      CHECK_MESSAGE(checks[name]["result"] == "ok", checks.dump());
    CHECK_SAYS(checks["sandbox"].dump(), name_of(isolation));
  }
}

TEST_CASE("doctor: without a sandbox every escape gets through and a remedy is given") {
  Json sandbox = diagnose({"WARPGRADE_SANDBOX=none"})["sandbox"];
  CHECK(sandbox["result"] == "failed");
  for (const char* escape :
       {"include a file", "read a file", "write a file", "network", "signal", "start a process"})
    CHECK_SAYS(sandbox["detail"].dump(), escape);
  CHECK_SAYS(sandbox["remedy"].dump(), "Unset WARPGRADE_SANDBOX");
  CHECK_SAYS(diagnose({"WARPGRADE_SANDBOX=landlok"})["sandbox"]["detail"].dump(), "landlock");
}

TEST_CASE("doctor: a folder that cannot be used is named with its remedy") {
  const TempFolder folder;
  write_file(folder.path() / "file", "");
  const std::string unusable = folder.path() / "file/below";
  CHECK_SAYS(diagnose({"XDG_CACHE_HOME=" + unusable})["cache"]["remedy"].dump(), "XDG_CACHE_HOME");
  CHECK_SAYS(diagnose({"TMPDIR=" + unusable})["scratch"]["remedy"].dump(), "TMPDIR");
}

}  // namespace
}  // namespace warpgrade::testing
