#include "judge/cases/execution.hpp"

#include <algorithm>

#include <fmt/format.h>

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
