#include "judge/cases/execution.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "judge/cases/compare.hpp"
#include "protocol/driver_failure.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {

SandboxLimits host_limits(const RunLimits& limits) {
  return {.cpu_seconds = limits.host_seconds,
          .memory_bytes = std::uint64_t{limits.memory_mb} << 20,
          .tasks = 256,
          .output_bytes = 16 << 20};
}

Descriptor give_input(const ProgramInput& input, Command& command) {
  for (const auto& [name, content] : input.files) write_file(command.scratch / name, content);
  command.arguments.insert(command.arguments.end(), input.arguments.begin(), input.arguments.end());
  Descriptor file = make_memory_file(input.standard_input);
  command.standard_input = file.get();
  return file;
}

Finding explain_ending(const ProcessResult& process, bool has_entry) {
  const std::string& errors = process.standard_error;
  constexpr int loader_failure_status = 127;
  if (process.ending == Ending::exited &&
      ((process.code == driver_failure_status && contains(errors, driver_failure_prefix)) ||
       (process.code == loader_failure_status && contains(errors, "error")))) {
    throw GraderFault(printable(trim(errors.substr(0, 500))));
  }
  const std::string message = "the program " + describe_ending(process);
  if (process.was_interrupted())
    throw GraderFault(message + ", as by Ctrl-C or when the machine runs out of memory");
  switch (process.ending) {
    case Ending::cpu_limit:
    case Ending::wall_limit:
      return {.kind = FindingKind::timeout,
              .message = message,
              .hint = "Look for a loop that never ends, or threads that wait at different barriers.",
              .by_wall_clock = true};
    case Ending::task_limit:
      return {FindingKind::memory_limit, message, "Look for host threads that are started in a loop."};
    case Ending::memory_limit:
      return {FindingKind::memory_limit, message, "Look for a wrong size, or for allocations in a loop."};
    case Ending::output_limit:
    case Ending::disk_limit: return {FindingKind::output_limit, message, "Remove debugging output."};
    default: break;
  }
  const char* hint = "Its output may say why.";
  if (process.ending == Ending::exited && has_entry)
    return {FindingKind::crash, message + " before the function had returned", hint};
  return {FindingKind::crash, message, hint};
}

CaseRun judge(const Task& task, const Case& test_case, const Execution& execution,
              std::string_view expected) {
  constexpr std::size_t most_printed = 2000;
  CaseRun run{.findings = execution.findings};
  const ProcessResult& process = execution.process;
  // A whole program's answer is quoted in its finding, unless there is nothing in it to compare.
  const bool shows_output =
      task.entry ||
      (!task.compares_text && numbers_in(process.standard_output.substr(0, most_printed)).empty());
  run.printed = printable((shows_output ? process.standard_output.substr(0, most_printed) : "") +
                          process.standard_error.substr(0, most_printed));
  if (!has_grader_fault(run.findings)) {
    Comparison comparison;
    if (execution.answer) comparison = compare_answers(task, test_case, expected, *execution.answer);
    const bool has_cause = std::ranges::count(run.findings, Severity::error, &Finding::severity) > 0;
    for (Finding& finding : comparison.findings) {
      if (has_kind(run.findings, FindingKind::warp_sync))
        finding.hint =
            "The warp-sync warning is the likely cause: without __syncwarp() the compiler may keep stale "
            "values in registers.";
      if (has_cause) finding.hint = "Mend the other errors first: they are the likely cause.";
    }
    run.completed = execution.answer && !execution.failed;
    run.findings.insert(run.findings.end(), comparison.findings.begin(), comparison.findings.end());
    run.mismatches = std::move(comparison.mismatches);
    run.outcome = run.completed && comparison.differing == 0 ? Outcome::right : Outcome::wrong;
  }
  for (Finding& finding : run.findings) finding.case_name = test_case.name;
  return run;
}

std::string list_findings(const std::vector<Finding>& findings) {
  std::string lines;
  for (const Finding& finding : findings) {
    lines += fmt::format("\n{}{}", finding.line > 0 ? fmt::format("{}:{}: ", finding.file, finding.line) : "",
                         finding.message);
  }
  return lines;
}

void require_reference_answer(const Task& task, const Case& test_case, const Execution& execution) {
  if (execution.answer && !execution.failed) return;
  if (std::ranges::any_of(execution.findings, &Finding::by_wall_clock)) {
    throw GraderFault(
        fmt::format("the task's reference runs out of time on case '{}'; the machine may be "
                    "overloaded, or the task's limits too low",
                    test_case.name));
  }
  throw InputError(fmt::format("the reference of task '{}' fails on case '{}'{}", task.name, test_case.name,
                               list_findings(execution.findings)));
}

}  // namespace warpgrade
