// Each checker on faulty programs and on their correct look-alikes. programs/scenario.cuh explains the
// comments there.
#include <regex>

#include "tests/support/libraries.hpp"

namespace warpgrade::testing {
namespace {

struct ScenarioExpectation {
  std::string kind;
  int line = 0;
};

std::map<std::string, std::vector<ScenarioExpectation>> read_scenarios(const fs::path& file) {
  const std::regex scenario(R"(^SCENARIO\((\w+)\))");
  const std::regex expectation(R"(// expect (\w+): (.+)$)");
  const std::vector<std::string> lines = split(read_file(file), '\n');
  std::map<std::string, std::vector<ScenarioExpectation>> scenarios;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    std::smatch match;
    if (std::regex_search(lines[index], match, scenario)) scenarios[match[1]];
    if (!std::regex_search(lines[index], match, expectation)) continue;
    std::size_t code = index;
    while (contains(lines[code], "// expect ")) ++code;
    scenarios[match[1]].push_back({match[2], static_cast<int>(code + 1)});
  }
  return scenarios;
}

void check_scenarios(const std::string& name, const std::string& devices = "1",
                     const std::string& architecture = "75") {
  const fs::path file = repository("harness/tests/simulator/checkers/programs") / name;
  const auto scenarios = read_scenarios(file);
  REQUIRE(scenarios.size() > 10);
  for (const auto& scenario : scenarios) {
    const ProcessResult process = run_warpgrade({"run", file, "--json", "--instructions", "2e6", "--devices",
                                                 devices, "--arch", architecture, "--", scenario.first});
    const Json result = Json::parse(process.standard_output);
    const auto findings = result["findings"].get<std::vector<Finding>>();
    INFO(scenario.first, ": ", describe(findings));
    std::set<std::string> expected;
    for (const ScenarioExpectation& expectation : scenario.second) {
      expected.insert(expectation.kind);
      CHECK(std::ranges::any_of(findings, [&](const Finding& finding) {
        return kinds_in({finding}).contains(expectation.kind) && points_at(finding, expectation.line);
      }));
    }
    CHECK(kinds_in(findings) == expected);
    const bool has_error = std::ranges::count(findings, Severity::error, &Finding::severity) > 0;
    CHECK((result["exit_code"] == 0 || (has_error && result["exit_code"].is_null())));
    CHECK(process.code == (has_grader_fault(findings) ? 3 : static_cast<int>(has_error)));
  }
}

SLOW_TEST_CASE("checkers: bad addresses") {
  check_scenarios("memory.cu");
}
SLOW_TEST_CASE("checkers: surfaces and 3D arrays") {
  check_scenarios("surfaces.cu");
}
SLOW_TEST_CASE("checkers: library calls") {
  NEEDS_LIBRARIES();
  check_scenarios("libraries.cu");
}
SLOW_TEST_CASE("checkers: undefined values") {
  check_scenarios("undefined.cu");
}
SLOW_TEST_CASE("checkers: races and barriers") {
  check_scenarios("races.cu");
}
SLOW_TEST_CASE("checkers: tensor cores") {
  check_scenarios("matrices.cu");
}
SLOW_TEST_CASE("checkers: atomics and fences and locks") {
  check_scenarios("ordering.cu");
}
SLOW_TEST_CASE("checkers: asynchronous copies and barriers") {
  check_scenarios("async_copies.cu", "1", "90");
}
SLOW_TEST_CASE("checkers: streams and the host") {
  check_scenarios("streams.cu");
}
SLOW_TEST_CASE("checkers: graphs") {
  check_scenarios("graphs.cu");
}
SLOW_TEST_CASE("checkers: launches from kernels") {
  check_scenarios("children.cu");
}
SLOW_TEST_CASE("checkers: two devices") {
  check_scenarios("devices.cu", "2");
}
SLOW_TEST_CASE("checkers: calls and endings") {
  check_scenarios("calls.cu");
}

// The address sanitizer takes the place of the driver's allocator.
#if !defined(WARPGRADE_SANITIZED)
SLOW_TEST_CASE("checkers: host memory and stacks and the end of the program") {
  check_scenarios("host.cu");
  const std::vector<std::pair<std::string, std::string>> messages = {
      {"malloc_without_sizeof", "writes 16 bytes from byte 0 of results, but it has only 4 bytes"},
      {"upload_past_the_end", "reads 400 bytes from byte 0 of values, but it has only 396 bytes"},
      {"heap_overrun", "after a write past the end of grid, which has 9600 bytes"},
      {"memset_of_an_address", "the address of the pointer to tally"},
      {"copy_to_an_address", "Drop the &"},
      {"second_allocation_of_a_line", "write of tax[60], but it has 60 elements"},
      {"smaller_than_an_element", "4-byte write of pair[0], but it has only 2 bytes"},
      {"recursion_past_the_stack", "cudaLimitStackSize"}};
  const std::string file = repository("harness/tests/simulator/checkers/programs/host.cu");
  for (const auto& message : messages)
    CHECK_SAYS(run_warpgrade({"run", file, "--", message.first}).standard_error, message.second);
  for (const char* megabytes : {"100", "5000"}) {
    CHECK_SAYS(run_warpgrade({"run", file, "--device-memory", megabytes, "--", "gigabytes_untouched"})
                   .standard_error,
               "--device-memory MB gives the simulated device more");
  }
}
#endif

SLOW_TEST_CASE("checkers: a per-thread default stream orders no other stream") {
  const ProcessResult process =
      run_warpgrade({"run", repository("harness/tests/simulator/checkers/programs/streams.cu"),
                     "-DCUDA_API_PER_THREAD_DEFAULT_STREAM", "--", "ordered_by_the_default_stream"});
  CHECK_SAYS(process.standard_error, "[stream-race]");
}

TEST_CASE("checkers: a race names its kernel and thread and element and both sides") {
  const ProcessResult process =
      run_warpgrade({"run", repository("harness/tests/simulator/checkers/programs/races.cu"), "--json", "--",
                     "neighbour_warp_without_barrier"});
  const auto finding = Json::parse(process.standard_output)["findings"].at(0).get<Finding>();
  CHECK(finding.file == "races.cu");
  CHECK(finding.kernel == "rotate");
  CHECK(finding.block == std::vector<unsigned>{0, 0, 0});
  CHECK(finding.thread == std::vector<unsigned>{32, 0, 0});
  CHECK(finding.buffer == "tile");
  CHECK(finding.index == 32);
  CHECK(finding.count == 64);
  CHECK_SAYS(finding.message, "thread 32 writes tile[32] and thread 0 reads it");
  CHECK(finding.related.at(0).line > finding.line);
  CHECK_SAYS(finding.hint, "__syncthreads");
}

}  // namespace
}  // namespace warpgrade::testing
