// What the tests share: running warpgrade as a user would, and reading what it says.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "judge/assessor.hpp"
#include "judge/scoring/result_json.hpp"
#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "task/load.hpp"

// A test that `./dev test --quick` leaves out.
#define SLOW_TEST_CASE(name) TEST_CASE((name)*doctest::test_suite("slow"))
#define SLOW_TEST_CASE_FIXTURE(fixture, name) TEST_CASE_FIXTURE(fixture, (name)*doctest::test_suite("slow"))

// Ends the test as skipped.
#define SKIP_UNLESS(condition, reason) \
  if (!(condition)) return fmt::print("SKIPPED: {}\n", reason)

// Such tests take turns, since one of them keeps the card busy.
#define NEEDS_GPU()                                        \
  SKIP_UNLESS(machine().gpu.card, machine().gpu.obstacle); \
  const FileLock gpu_to_itself(temporary_parent() / "warpgrade-gpu-tests.lock")

#define CHECK_SAYS(text, part)                                                                   \
  do {                                                                                           \
    const std::string said_text(text); /* NOLINT(performance-unnecessary-copy-initialization) */ \
    const auto& wanted_part = (part);                                                            \
    CHECK_MESSAGE(::warpgrade::contains(said_text, wanted_part), "'", wanted_part,               \
                  "' is not in: ", said_text);                                                   \
  } while (false)

namespace warpgrade::testing {

using Words = std::vector<std::string>;

fs::path repository(const fs::path& relative = "");
const Machine& machine();

// Runs a program without a sandbox. `environment` adds to what tests need of their own.
ProcessResult execute(Words arguments, const fs::path& folder, const Words& environment = {},
                      const std::string& input = "");
ProcessResult run_warpgrade(Words arguments, const fs::path& folder = repository(),
                            const Words& environment = {}, const std::string& input = "");

// `warpgrade check` of one source text.
Result check_source(const std::string& task, const std::string& source, const std::string& backend = "sim");
// `warpgrade run --json` of the files, of which those that end in .cu are named.
Json run_sources(const Sources& files, const Words& options = {});

// "error shared-race", for each finding.
std::set<std::string> kinds_in(const std::vector<Finding>& findings);
std::string describe(const std::vector<Finding>& findings);
bool points_at(const Finding& finding, int line, int leeway = 0);
const CriterionResult& criterion(const Result& result, const std::string& id);

// The text with its first `from` replaced, which must be there.
std::string edited(std::string text, const std::string& from, const std::string& to);
// The message of the exception that the action must throw.
std::string error_of(const std::function<void()>& action);

// A course in a temporary folder, with a small task named "scale".
class Course {
 public:
  static const std::string spec;
  static const std::string solution;

  Course();

  const fs::path& path() const { return folder_.path(); }
  void write(const std::string& name, const std::string& content) const {
    write_file(path() / name, content);
  }
  void set_spec(const std::string& text) const { write("assignments/scale/task.yaml", text); }
  Task task() const { return load_task(path() / "assignments/scale"); }
  ProcessResult run(Words arguments, const Words& environment = {}) const {
    return run_warpgrade(std::move(arguments), path(), environment);
  }
  Result check(const std::string& source) const { return check_source(path() / "assignments/scale", source); }

 private:
  TempFolder folder_;
};

}  // namespace warpgrade::testing
