// warpgrade doctor: tries each thing that grading needs, and says how to mend what fails.
#include <algorithm>
#include <functional>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "assess/program.hpp"
#include "cli/context.hpp"
#include "grading/result_json.hpp"
#include "os/errors.hpp"
#include "os/locations.hpp"
#include "task/load.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace warpgrade::cli {
namespace {

constexpr std::string_view probe_source =
#include "cli/doctor/probe.cu.inc"
    ;

enum class Health : std::uint8_t { ok, absent, failed };

struct Diagnosis {
  std::string subject;
  Health health = Health::ok;
  std::string detail;
};

class Doctor {
 public:
  std::vector<Diagnosis> examine() {
    write_file(outside_.path() / "secret", "secret");
    const bool usable =
        attempt("cache", [] { return cache_folder("builds").parent_path().string(); }) &&
        attempt("compiler", [&] {
          machine_ = inspect_machine(detect_isolation(), {}, true);
          return fmt::format("{} ({})", machine_.toolkit.description(), machine_.toolkit.nvcc.string());
        });
    if (usable) {
      attempt("simulator", [&] { return try_simulator(); });
      attempt("sandbox", [&] { return judge_sandbox(); });
      if (machine_.gpu.has_driver) attempt("gpu", [&] { return try_gpu(); });
      if (!machine_.gpu.has_driver)
        diagnoses_.push_back({"gpu", Health::absent,
                              machine_.gpu.obstacle + "; points for speed stay pending, and all else works"});
    }
    if (const auto course = find_course(".")) attempt("tasks", [&] { return try_tasks(*course); });
    return diagnoses_;
  }

 private:
  bool attempt(const std::string& subject, const std::function<std::string()>& trial) {
    try {
      diagnoses_.push_back({subject, Health::ok, trial()});
    } catch (const std::runtime_error& failure) {
      diagnoses_.push_back({subject, Health::failed, printable(failure.what())});
    }
    return diagnoses_.back().health == Health::ok;
  }

  static BuildRequest probe() { return {.sources = {{"probe.cu", std::string(probe_source)}}}; }
  std::string secret() const { return (outside_.path() / "secret").string(); }

  void note_output(const ProcessResult& process, const std::string& explanation) {
    std::vector<std::string> lines = split(process.standard_output, '\n');
    const bool ran_kernel = std::erase(lines, "kernel") > 0;
    if (process.succeeded()) escapes_ = escapes_.value_or(std::set<std::string>{});
    if (escapes_) escapes_->insert(lines.begin(), lines.end());
    if (!ran_kernel) throw GraderFault("a test kernel did not give its result" + explanation);
  }

  std::string try_simulator() {
    const TempFolder scratch;
    const ProgramRun run = run_program(
        machine_, probe(), {.arguments = {secret()}, .scratch = scratch.path()}, RunLimits{}.instructions);
    note_output(run.process, list_findings(run.findings));
    return "compiled and ran a kernel";
  }

  std::string judge_sandbox() const {
    if (machine_.confinement.isolation == Isolation::none) {
      throw GraderFault(
          "there is none. Install bubblewrap and allow unprivileged user namespaces, or use Linux 5.13 or "
          "later with Landlock enabled");
    }
    if (!escapes_) throw GraderFault("it could not be tried, as the test program did not run");
    if (!escapes_->empty())
      throw GraderFault(fmt::format("under {} a program could still {}",
                                    name_of(machine_.confinement.isolation), fmt::join(*escapes_, ", ")));
    return fmt::format(
        "{} and seccomp: a program could not read or write a file outside, open a network socket or start a "
        "process",
        name_of(machine_.confinement.isolation));
  }

  std::string try_gpu() {
    if (!machine_.gpu.card)
      throw GraderFault(machine_.gpu.obstacle +
                        ". Check that nvidia-smi works, and that the driver is as new as the toolkit");
    const Card& card = *machine_.gpu.card;
    BuildRequest request = probe();
    request.card_architecture = card.compiled_architecture;
    const Build build = build_submission(machine_.toolkit, machine_.confinement, request);
    const TempFolder scratch;
    Command command = gpu_driver_command(machine_.toolkit, {"main", build.module, secret()}, scratch.path());
    command.readable.push_back(build.module);
    const ProcessResult process = run_sandboxed(machine_.confinement, std::move(command));
    note_output(process, ": " + process.standard_error);
    return fmt::format("{}, compute capability {}.{}: ran a kernel in the sandbox", card.name,
                       card.architecture / 10, card.architecture % 10);
  }

  static std::string try_tasks(const fs::path& course) {
    std::set<std::string> names;
    for (const auto& entry : fs::directory_iterator(course / "assignments")) {
      if (fs::exists(entry.path() / "task.yaml")) names.insert(load_task(fs::proximate(entry.path())).name);
    }
    return fmt::format("{}: {}", count_of(names.size(), "valid spec"), fmt::join(names, ", "));
  }

  TempFolder outside_;
  Machine machine_;
  std::optional<std::set<std::string>> escapes_;  // known once the probe has run
  std::vector<Diagnosis> diagnoses_;
};

Exit doctor(const Options& options) {
  constexpr std::array names = {"ok", "absent", "failed"};
  constexpr std::array tones = {Tone::good, Tone::remark, Tone::bad};
  const std::vector<Diagnosis> diagnoses = Doctor().examine();
  Table table({"check", "result", "detail"});
  Json checks = Json::array();
  for (const Diagnosis& diagnosis : diagnoses) {
    const auto health = static_cast<std::size_t>(diagnosis.health);
    table.add({{diagnosis.subject}, {names.at(health), tones.at(health)}, {diagnosis.detail}});
    checks.push_back(
        {{"check", diagnosis.subject}, {"result", names.at(health)}, {"detail", diagnosis.detail}});
  }
  deliver(options, options.json ? json_text({{"schema", result_schema}, {"checks", checks}}, 2) + "\n"
                                : table.render(output_palette(options)));
  return std::ranges::count(diagnoses, Health::failed, &Diagnosis::health) > 0 ? Exit::could_not_judge
                                                                               : Exit::done;
}

}  // namespace

Subcommand doctor_command() {
  const auto options = std::make_shared<Options>();
  return {"doctor",
          "Try everything that grading needs on this machine",
          "doctor",
          {json_flag(*options), output_flag(*options)},
          [options] { return doctor(*options); }};
}

}  // namespace warpgrade::cli
