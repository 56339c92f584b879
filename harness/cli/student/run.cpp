// warpgrade run: any CUDA program, on the simulator, with all checkers.
#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/context.hpp"
#include "cli/student/estimate_options.hpp"
#include "cli/student/nvcc_flags.hpp"
#include "cli/student/program_files.hpp"
#include "cli/student/project.hpp"
#include "course/intake/named_files.hpp"
#include "evidence/estimate_json.hpp"
#include "judge/compile/needs.hpp"
#include "judge/estimate/workload_estimate.hpp"
#include "judge/program.hpp"
#include "judge/scoring/result_json.hpp"
#include "output/terminal/estimates.hpp"
#include "output/terminal/findings.hpp"
#include "output/terminal/profile.hpp"
#include "output/terminal/progress_line.hpp"
#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::cli {
namespace {

struct RunOptions : Options {
  std::vector<fs::path> files;
  std::vector<std::string> program_arguments;
  std::vector<fs::path> include_folders;
  std::vector<std::string> defines;
  std::vector<fs::path> data_files;
  std::string build;
  bool profile = false;
  EstimateOptions estimate;
  unsigned architecture = 0;  // 0 for the one that nvcc's flags name, or else that the program needs
  NvccFlags nvcc;
  unsigned device_memory_mb = default_program_memory_mb;
  double instructions = 1e9;
  unsigned devices = 1;
};

// A run that was checked only in part is no pass, unless the estimate that it was cut short for is there.
Exit exit_of(const ProgramRun& run) {
  if (has_grader_fault(run.findings)) return Exit::could_not_judge;
  if (std::ranges::count(run.findings, Severity::error, &Finding::severity) > 0) return Exit::found_fault;
  if (run.skipped_blocks) return run.workload.launches.empty() ? Exit::could_not_judge : Exit::done;
  return run.exit_code == 0 ? Exit::done : Exit::found_fault;
}

std::string run_json(const ProgramRun& run, bool with_profile, const std::optional<Estimate>& estimate) {
  Json json = {{"schema", result_schema},
               {"status", name_of(exit_of(run) == Exit::could_not_judge ? Status::review : Status::graded)},
               {"findings", run.findings},
               {"exit_code", run.exit_code ? Json(*run.exit_code) : Json(nullptr)},
               {"stdout", run.process.standard_output},
               {"stderr", run.process.standard_error}};
  if (with_profile) json["profile"] = run.profile;
  if (estimate) {
    json["estimates"] = estimate->kernels;
    json["estimated_run"] = {{"gpu", estimate->gpu},
                             {"gpu_validated", estimate->is_validated},
                             {"ms", estimate->ms},
                             {"copy_ms", estimate->copy_ms},
                             {"doubts", estimate->doubts}};
  }
  return json_text(json, 2) + "\n";
}

std::string closing_line(const ProgramRun& run) {
  const auto count = [&](Severity severity) {
    return static_cast<std::size_t>(std::ranges::count(run.findings, severity, &Finding::severity));
  };
  if (run.findings.empty() && run.exit_code == 0) return "";
  return fmt::format("warpgrade: {}, {}{}{}\n", count_of(count(Severity::error), "error"),
                     count_of(count(Severity::warning), "warning"),
                     run.skipped_blocks ? " in the part that was checked" : "",
                     run.exit_code.value_or(0) != 0 ? "; the program " + describe_ending(run.process) : "");
}

ProgramRun run_showing_progress(const RunOptions& options, const Machine& machine,
                                const BuildRequest& request, Command driver) {
  ProgressLine progress;
  if (!options.json)
    driver.echo = [&](int descriptor, std::string_view text) { progress.print(descriptor, text); };
  ProgramSettings settings{.instructions = static_cast<std::uint64_t>(options.instructions),
                           .threads = job_count(options),
                           .records_workload = !options.estimate.card().empty(),
                           .devices = options.devices,
                           .device_memory_mb = options.device_memory_mb,
                           .architectures = options.nvcc.architectures,
                           .progress_file = progress.file(),
                           .on_note = notice};
  if (options.architecture != 0) settings.architectures = {options.architecture};
  if (settings.architectures.empty())
    settings.architectures.assign(simulated_architectures.begin(), simulated_architectures.end());
  return run_program(machine, request, std::move(driver), settings);
}

Exit run(RunOptions options) {
  for (const std::string& note : options.nvcc.notes) notice(note);
  if (options.build.empty() && options.files.empty())
    throw InputError("name the program's source files, or give --build and the command that builds it");
  const std::string card = options.estimate.card();
  Project project;
  if (!options.build.empty()) project = read_project(options.build, options.files, options.program_arguments);
  NamedFiles files;
  if (!options.files.empty())
    files = read_named_files(options.files, IncludeReach::anywhere, options.include_folders);
  for (const std::string& note : files.notes) notice(note);
  files.sources.merge(project.sources);
  for (const std::string& define : options.defines) {
    // nvcc hands its options to a shell, and splits them at commas.
    if (!is_identifier(define.substr(0, define.find('='))) ||
        define.find_first_of("`$\\\n,") != std::string::npos) {
      throw InputError(fmt::format(
          "-D takes NAME or NAME=VALUE, without commas, backslashes, '$' or '`', and got '{}'", define));
    }
  }
  const Machine machine = inspect_machine(isolation_with_notice(options), {course_folder()}, false);
  const TempFolder scratch;
  Command driver{.scratch = scratch.path(), .standard_input = STDIN_FILENO};
  give_data(project, driver);
  give_files(options.program_arguments, options.data_files, driver);
  BuildRequest request{files.sources, files.headers, MainFunction{}, options.defines};
  request.course = project.build;
  if (!card.empty()) request.card_architecture = profiled_architecture;
  request.flags = options.nvcc.flags;
  request.libraries = options.nvcc.libraries;
  add_needed_flags(request);
  const ProgramRun result = run_showing_progress(options, machine, request, std::move(driver));
  if (result.exit_code.value_or(0) != 0 || has_kind(result.findings, FindingKind::crash))
    mention_files_not_given(files.sources, scratch.path());
  files.sources.merge(files.headers);
  keep_written_files(scratch.path(), project.folder, options.output);

  std::optional<Estimate> estimate;
  if (!card.empty()) estimate = estimate_workload(result.workload, find_card_description(card));
  const Palette palette = Palette::for_descriptor(STDERR_FILENO);
  if (options.json) {
    deliver({}, run_json(result, options.profile, estimate));
  } else {
    if (options.profile && result.process.ending != Ending::stopped)
      fmt::print(stderr, "{}\n", render_profile(result.profile, files.sources, palette));
    fmt::print(stderr, "{}{}{}", render_findings(result.findings, files.sources, palette),
               estimate && !has_kind(result.findings, FindingKind::compile_error)
                   ? render_estimate(*estimate, files.sources, palette)
                   : "",
               closing_line(result));
  }
  return exit_of(result);
}

}  // namespace

Subcommand run_command() {
  const auto options = std::make_shared<RunOptions>();
  Flag backend = backend_flag(*options);
  std::erase(backend.choices, "gpu");
  return {
      "run",
      "Run a CUDA program on the simulator, with all checkers",
      "run --profile scan.cu -- 1024",
      {{.names = "files",
        .target = &options->files,
        .help = "Its source files, and any of nvcc's usual options; its own arguments follow --"},
       {"--build", &options->build,
        "Build this folder's project with a command such as make; the program that it makes follows --",
        "COMMAND"},
       json_flag(*options),
       {"--profile", &options->profile, "Print the counters of each kernel and line, and the timeline"},
       estimate_flag(options->estimate),
       gpu_flag(options->estimate),
       {"-I", &options->include_folders, "Look for headers here", "FOLDER"},
       {"-D", &options->defines, "Define a macro", "NAME[=VALUE]"},
       {"--file", &options->data_files, "Let the program read this file, or those in this folder", "PATH"},
       {"-o,--output", &options->output, "Keep the files that the program writes here", "FOLDER"},
       {"--arch",
        &options->architecture,
        "The compute capability to compile for and simulate (default: the lowest that the program can use)",
        "N",
        {"75", "80", "86", "89", "90"}},
       {.names = "--instructions",
        .target = &options->instructions,
        .help = "Stop after this many warp instructions (default: 1e9)",
        .value_name = "N",
        .range = {{1000, most_instructions}}},
       {.names = "--devices",
        .target = &options->devices,
        .help = "Simulate this many devices (default: 1)",
        .value_name = "N",
        .range = {{1, most_devices}}},
       {.names = "--device-memory",
        .target = &options->device_memory_mb,
        .help =
            "The simulated device's memory, of which only what is touched costs anything (default: 16384)",
        .value_name = "MB",
        .range = {{1, 1 << 18}}},
       backend,
       jobs_flag(*options),
       no_sandbox_flag(*options)},
      [options] { return run(*options); },
      &options->program_arguments,
      false,
      [options](std::vector<std::string>& words) { options->nvcc = take_nvcc_flags(words); }};
}

}  // namespace warpgrade::cli
