#include "judge/backends/simulator/simulation.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "judge/backends/simulator/student_lines.hpp"
#include "judge/cases/layout.hpp"
#include "judge/causes/array_indices.hpp"
#include "judge/compile/legacy.hpp"
#include "protocol/addresses.hpp"
#include "protocol/libraries.hpp"
#include "system/errors.hpp"
#include "system/locations.hpp"
#include "system/machine_memory.hpp"
#include "system/mapping.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

// These only catch a simulator that has gone wrong: the instruction budget ends a run long before.
SandboxLimits simulator_limits(const SimulatorJob& job) {
  constexpr std::uint64_t slowest_instructions_per_second = 100'000;
  constexpr std::uint64_t shadow_factor = 10;
  constexpr std::uint64_t megabytes_per_thread = 128;
  const std::uint64_t seconds = 60 + job.limits.instructions / slowest_instructions_per_second;
  const std::uint64_t bytes =
      (shadow_factor * job.limits.device_memory_mb + 1024 + megabytes_per_thread * job.threads) << 20;
  // Every thread may spend the whole budget before a launch starts over on one of them.
  return {.wall_seconds = job.waits_for_user ? 1e9 : 10.0 * static_cast<double>(seconds),
          .cpu_seconds = static_cast<unsigned>(std::min<std::uint64_t>(seconds * (job.threads + 1), 1 << 30)),
          .memory_bytes = std::min(bytes, machine_memory_bytes() / 10 * 9),
          .tasks = SandboxLimits().tasks + job.threads,
          .output_bytes = 64 << 20,
          .reserved_bytes = 4 * bytes};
}

// The driver does not export such a function, so no run could reach it and say so.
std::optional<Finding> find_unsupported_call(const Build& build, const Sources& sources) {
  for (const std::string& symbol : build.imports) {
    const std::string_view library = library_of(symbol);
    if (library.empty() || is_simulated_function(symbol)) continue;
    const std::string name = symbol.ends_with("_v2") ? symbol.substr(0, symbol.size() - 3) : symbol;
    Finding finding{FindingKind::unsupported,
                    "the simulator does not support " +
                        (is_simulated_library(library)
                             ? printable_line(name)
                             : fmt::format("the library {} ({})", library, printable_line(name)))};
    place_at_first({name + "("}, sources, finding);
    return finding;
  }
  return std::nullopt;
}

// Nothing else tells a student why such a call has failed.
void mention_refused_processes(const Build& build, std::vector<Finding>& findings) {
  const auto crash = std::ranges::find(findings, FindingKind::crash, &Finding::kind);
  if (crash == findings.end()) return;
  for (const char* call : {"system", "popen", "fork", "vfork", "posix_spawn"}) {
    if (std::ranges::count(build.imports, call) == 0) continue;
    crash->hint += fmt::format(" It calls {}, which fails here: a submission cannot start a process.", call);
    return;
  }
}

// Whatever the program has chosen, such as names, may be in a finding.
void make_printable(SimulatorReport& report) {
  for (Finding& finding : report.findings) {
    for (std::string* text : {&finding.message, &finding.kernel, &finding.buffer})
      *text = printable_line(text->substr(0, 2000));
    for (Place& place : finding.related) place.note = printable_line(place.note.substr(0, 2000));
  }
  for (auto* kernels : {&report.profile.kernels, &report.profile.launches}) {
    for (KernelProfile& kernel : *kernels) kernel.name = printable_line(kernel.name);
  }
  for (TimelineEntry& entry : report.profile.timeline) entry.name = printable_line(entry.name);
}

}  // namespace

SimulatorJob job_for(const Build& build, const Sources& sources) {
  SimulatorJob job{.module_path = build.module, .source_root = build.source_root, .kernels = build.kernels};
  job.fix = build.fix;
  job.stack_frames = build.stack_frames;
  if (calls_library(build, "curand")) {
    std::error_code missing;
    job.library_folder = fs::canonical(build.library_folder / random_library_file, missing).parent_path();
  }
  job.may_make_non_blocking_streams = std::ranges::any_of(
      build.imports, [](const std::string& symbol) { return symbol.starts_with("cudaStreamCreateWith"); });
  job.course_files = build.course_files;
  for (const auto& [name, content] : sources) job.sources[name] = decode_text_file(content);
  return job;
}

Simulation simulate(const Confinement& confinement, const Build& build, const SimulatorJob& job,
                    Command driver, int data_file) {
  if (const auto unsupported = find_unsupported_call(build, job.sources))
    return {{.findings = {*unsupported}}, {.stopped = true}};
  auto [simulator_end, driver_end] = make_socket_pair();
  const Descriptor mapped = make_memory_file(mapped_window.size);
  const Descriptor job_file = make_memory_file(encode(job));

  Command simulator{.readable = {build.module},
                    .shared = {mapped.get()},
                    .standard_input = job_file.get(),
                    .limits = simulator_limits(job)};
  simulator.arguments = {helper_program("simulator"), std::to_string(simulator_end.get()),
                         std::to_string(mapped.get()), std::to_string(data_file)};
  simulator.environment = {"WARPGRADE_SIMD=" + environment_value("WARPGRADE_SIMD")};
  if (!job.library_folder.empty()) simulator.readable.emplace_back(job.library_folder);
  if (data_file >= 0) simulator.shared.push_back(data_file);
  if (job.progress_file >= 0) simulator.shared.push_back(job.progress_file);
  simulator.handed_over.push_back(std::move(simulator_end));

  driver.arguments.insert(driver.arguments.begin(),
                          {helper_program("sim-driver"), std::to_string(driver_end.get()),
                           std::to_string(mapped.get()), build.module, job.entry ? "entry" : "main"});
  driver.readable.push_back(build.module);
  driver.shared = {mapped.get()};
  driver.handed_over.push_back(std::move(driver_end));
  const std::uint64_t disk_bytes = driver.limits.disk_bytes;
  driver.limits = host_limits(job.limits);
  driver.limits.disk_bytes = disk_bytes;
  driver.limits.wall_seconds = simulator.limits.wall_seconds;
  // Pinned and managed memory count as the device's, and pageable arguments as the program's own.
  driver.limits.shared_bytes =
      driver.limits.memory_bytes + (std::uint64_t{job.limits.device_memory_mb} << 21);

  Sandbox simulator_box(confinement, std::move(simulator));
  Sandbox driver_box(confinement, std::move(driver));
  const ProcessResult simulator_result = simulator_box.wait();
  if (simulator_result.ending == Ending::memory_limit) {
    throw GraderFault(
        fmt::format("checking the device memory that the program touches takes more than {}; use smaller "
                    "sizes, or a machine with more memory",
                    simulator_result.allowed));
  }
  if (!simulator_result.succeeded()) {
    throw GraderFault(fmt::format("the simulator {}: {}", describe_ending(simulator_result),
                                  printable(trim(simulator_result.standard_error))));
  }
  Simulation simulation;
  decode(simulator_result.standard_output, simulation.report);
  make_printable(simulation.report);
  spell_array_indices(simulation.report.findings, job.sources);
  point_at_launches(job, simulation.report);
  // The socket closes as the driver exits, a moment before its status is there. One that lingers has closed
  // it itself.
  constexpr double seconds_to_exit = 30;
  if (simulation.report.stopped || !driver_box.ends_within(seconds_to_exit)) driver_box.stop();
  simulation.execution.process = driver_box.wait();
  simulation.execution.findings = std::move(simulation.report.findings);
  simulation.execution.failed = simulation.report.stopped || simulation.report.device_failed;
  return simulation;
}

Simulation simulate_shape(const EntryShape& /*shape*/, const CaseToSimulate& run, SimulatorJob job) {
  CaseLayout layout = lay_out(run.task, run.test_case);
  const bool wants_answer = job.sampling != Sampling::at_once;
  if (!wants_answer) shorten_inputs(run.task, run.test_case, layout);
  const std::size_t copies = input_sets(job);
  const Descriptor file = make_memory_file(copies * layout.call.data_bytes);
  const Mapping data(file.get(), copies * layout.call.data_bytes);
  for (unsigned variant = 0; variant < copies; ++variant)
    write_inputs(run.task, run.test_case, layout, data.bytes().subspan(variant * layout.call.data_bytes),
                 variant);
  job.entry = layout.call;
  const TempFolder scratch;
  Simulation simulation = simulate(run.confinement, run.build, job, {.scratch = scratch.path()}, file.get());
  Execution& execution = simulation.execution;
  if (simulation.report.returned) {
    if (wants_answer) execution.answer = finish_answer(layout, data.bytes(), simulation.report.return_bits);
  } else if (!simulation.report.stopped) {
    execution.findings.push_back(explain_ending(execution.process, true));
  }
  return simulation;
}

Simulation simulate_case(const Confinement& confinement, const Task& task, const Case& test_case,
                         const BuiltSubmission& submission, Experiment experiment) {
  const Build& build = submission.build;
  SimulatorJob job = job_for(build, submission.sources);
  job.threads = submission.threads;
  job.calls = test_case.calls;
  job.architecture = task.architecture;
  job.devices = task.devices;
  job.limits = task.limits;
  job.forbidden = task.forbidden;
  // A library among the symbols has been judged by them, and here it is the course's or the reference's.
  std::erase_if(job.forbidden, [&](const std::string& name) { return calls_library(build, name); });
  job.checks_races = !test_case.fallback && experiment == Experiment::none;
  job.follows_data = experiment == Experiment::none;
  job.experiment = experiment;
  Simulation simulation = visit_shape(task, [&](const auto& shape) {
    return simulate_shape(shape, {confinement, task, test_case, build}, job);
  });
  mention_refused_processes(build, simulation.execution.findings);
  return simulation;
}

}  // namespace warpgrade
