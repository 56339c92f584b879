#include "tests/support/testing.hpp"

#include "system/locations.hpp"

namespace warpgrade::testing {

fs::path repository(const fs::path& relative) {
  return fs::path(WARPGRADE_SOURCE_FOLDER) / relative;
}

const Machine& machine() {
  static const Machine inspected = inspect_machine(detect_isolation(), {}, true);
  return inspected;
}

ProcessResult execute(Words arguments, const fs::path& folder, const Words& environment,
                      const std::string& input) {
  const Descriptor input_file = make_memory_file(input);
  // The scratch folder would be measured and used for temporary files, so env(1) enters the folder instead.
  arguments.insert(arguments.begin(), environment.begin(), environment.end());
  arguments.insert(arguments.begin(), {"/usr/bin/env", "--chdir", folder, "-u", "TMPDIR"});
  Command command{.arguments = std::move(arguments), .standard_input = input_file.get()};
  for (const char* name :
       {"PATH", "HOME", "XDG_CACHE_HOME", "CUDA_HOME", "LD_LIBRARY_PATH", "WARPGRADE_SANDBOX"}) {
    command.environment.push_back(fmt::format("{}={}", name, environment_value(name)));
  }
  command.limits = {.wall_seconds = 800,
                    .cpu_seconds = 100'000,
                    .memory_bytes = 1ULL << 40,
                    .tasks = 1000,
                    .output_bytes = 1 << 28,
                    .disk_bytes = 1ULL << 50};
  return run_sandboxed({Isolation::none}, std::move(command));
}

ProcessResult run_warpgrade(Words arguments, const fs::path& folder, const Words& environment,
                            const std::string& input) {
  arguments.insert(arguments.begin(), warpgrade_program());
  return execute(std::move(arguments), folder, environment, input);
}

Result check_source(const std::string& task, const std::string& source, const std::string& backend) {
  const TempFolder folder;
  write_file(folder.path() / "answer.cu", source);
  const ProcessResult process =
      run_warpgrade({"check", task, folder.path() / "answer.cu", "--json", "--backend", backend});
  REQUIRE_MESSAGE(!process.standard_output.empty(), process.standard_error);
  Result result = decode_result(process.standard_output);
  CHECK(process.code == (result.status == Status::review ? 3 : static_cast<int>(result.has_lost_points())));
  return result;
}

Json run_sources(const Sources& files, const Words& options) {
  const TempFolder folder;
  Words arguments = {"run", "--json"};
  for (const auto& [name, content] : files) {
    write_file(folder.path() / name, content);
    if (name.ends_with(".cu")) arguments.push_back(name);
  }
  arguments.insert(arguments.end(), options.begin(), options.end());
  const ProcessResult process = run_warpgrade(arguments, folder.path());
  REQUIRE_MESSAGE(!process.standard_output.empty(), process.standard_error);
  Json json = Json::parse(process.standard_output);
  json["warpgrade_status"] = process.code;
  return json;
}

std::set<std::string> kinds_in(const std::vector<Finding>& findings) {
  std::set<std::string> kinds;
  for (const Finding& finding : findings)
    kinds.insert(fmt::format("{} {}", name_of(finding.severity), name_of(finding.kind)));
  return kinds;
}

std::string describe(const std::vector<Finding>& findings) {
  return json_text(findings, 1);
}

bool points_at(const Finding& finding, int line, int leeway) {
  const auto is_close = [&](int other) { return std::abs(other - line) <= leeway; };
  return is_close(finding.line) || std::ranges::any_of(finding.related, is_close, &Place::line);
}

const CriterionResult& criterion(const Result& result, const std::string& id) {
  const auto found = std::ranges::find(result.criteria, id, &CriterionResult::id);
  REQUIRE(found != result.criteria.end());
  return *found;
}

std::string edited(std::string text, const std::string& from, const std::string& to) {
  REQUIRE_MESSAGE(contains(text, from), from);
  return text.replace(text.find(from), from.size(), to);
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  FAIL("nothing was thrown");
  return "";
}

const std::string Course::spec = read_file(repository("harness/tests/support/scale.yaml"));
const std::string Course::solution = read_file(repository("harness/tests/support/scale.cu"));

Course::Course() {
  set_spec(spec);
  write("reference/scale.cu", solution);
}

}  // namespace warpgrade::testing
