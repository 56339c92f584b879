#include "judge/cases/sequential.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include <fmt/format.h>

#include "judge/answers/answer_check.hpp"
#include "judge/cases/inputs.hpp"
#include "protocol/host_report.hpp"
#include "system/errors.hpp"
#include "system/locations.hpp"
#include "system/mapping.hpp"
#include "system/parallel.hpp"
#include "system/text/digest.hpp"
#include "system/text/strings.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

struct SequentialRun {
  std::string answer;
  double seconds = 0;
};

Build build_sequential(const Task& task, const Confinement& confinement, const Toolkit& toolkit) {
  // For a kernel, it is a host function with the same parameters, which does the work of the whole grid.
  Signature entry = *entry_of(task);
  entry.is_kernel = false;
  entry.text = trim(replace_all(entry.text, "__global__", ""));
  Sources headers = task.headers;
  for (const auto& file : task.support) {
    if (is_header_file(file.first)) headers.insert(file);
  }
  Build build = build_submission(toolkit, confinement, {task.sequential, headers, entry});
  if (build.succeeded) return build;
  throw InputError(fmt::format("the sequential version of task '{}' does not build{}", task.name,
                               list_findings(build.findings)));
}

// Nothing if it runs out of time.
std::optional<SequentialRun> run_sequential(const Task& task, const Case& test_case,
                                            const Confinement& confinement, const Build& build) {
  const CaseLayout layout = lay_out(task, test_case);
  const std::size_t data_bytes = layout.call.data_bytes;
  const Descriptor file = make_memory_file(data_bytes + sizeof(HostReport));
  const Mapping data(file.get(), data_bytes + sizeof(HostReport));
  CaseInputs(task, test_case).write(data.bytes(), 0);

  Command command{.readable = {build.module}, .shared = {file.get()}, .limits = host_limits(task.limits)};
  command.arguments = {helper_program("host-driver"), build.module, encode(layout.call),
                       std::to_string(file.get())};
  command.limits.cpu_seconds = most_sequential_seconds;
  command.limits.wall_seconds = 10.0 * most_sequential_seconds;
  command.limits.memory_bytes += data_bytes;
  for (const Argument& argument : layout.call.arguments) command.limits.memory_bytes += argument.bytes;
  const ProcessResult process = run_sandboxed(confinement, std::move(command));

  HostReport report;
  std::memcpy(&report, data.data() + data_bytes, sizeof report);
  if (report.returned)
    return {{std::string(finish_answer(layout, data.bytes(), report.return_bits)), report.seconds}};
  const Finding ending = explain_ending(process, true);
  if (ending.kind == FindingKind::timeout) return std::nullopt;
  throw InputError(fmt::format("the sequential version of task '{}' fails on case '{}': {}", task.name,
                               test_case.name, ending.message));
}

}  // namespace

double sequential_milliseconds(const Task& task, const Case& test_case, const Confinement& confinement,
                               const Toolkit& toolkit, std::optional<std::string_view> expected) {
  const Build build = build_sequential(task, confinement, toolkit);
  const fs::path path = cache_folder("times") / Digest("sequential time 1")
                                                    .add("task", evidence_hash(task))
                                                    .add("build", build.key)
                                                    .add("case", test_case.name)
                                                    .add("processor", processor_name())
                                                    .add("compared", expected ? "yes" : "no")
                                                    .hex();
  const FileLock lock(path.string() + ".lock");
  if (const auto cached = read_file_if_present(path)) return std::strtod(cached->c_str(), nullptr);
  const auto run = run_sequential(task, test_case, confinement, build);
  if (run && expected) {
    const Comparison comparison = AnswerCheck(task, confinement).compare(test_case, *expected, run->answer);
    if (comparison.differing > 0) {
      throw InputError(fmt::format("the sequential version of task '{}' is wrong on case '{}'{}", task.name,
                                   test_case.name, list_findings(comparison.findings)));
    }
  }
  constexpr double clock_step = 1e-6;
  const double milliseconds = run ? std::max(1000 * run->seconds, clock_step) : 0;
  publish_file(path, fmt::to_string(milliseconds));
  return milliseconds;
}

}  // namespace warpgrade
