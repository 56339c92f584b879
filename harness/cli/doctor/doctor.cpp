// warpgrade doctor: tries each thing that grading needs, and says how to fix what fails.
#include <algorithm>
#include <functional>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/class/cluster.hpp"
#include "cli/class/opening.hpp"
#include "cli/context.hpp"
#include "cli/doctor/sandbox_checks.hpp"
#include "judge/program.hpp"
#include "judge/scoring/result_json.hpp"
#include "system/errors.hpp"
#include "system/locations.hpp"
#include "system/parallel.hpp"
#include "system/sandbox/usage.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/load.hpp"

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
  std::string remedy;  // if it has failed, and the detail does not say
};

constexpr const char* sandbox_remedy =
    "Install bubblewrap and allow unprivileged user namespaces, or use Linux 5.13 or later with landlock "
    "among its security modules (lsm= on the kernel's command line).";
constexpr const char* unset_remedy = "Unset WARPGRADE_SANDBOX.";
constexpr const char* gpu_remedy =
    "Check that nvidia-smi works, that the driver is as new as the toolkit, and CUDA_VISIBLE_DEVICES.";

class Doctor {
 public:
  std::vector<Diagnosis> examine() {
    const bool usable =
        attempt(
            "cache", [] { return check_cache(); }, "Make room, or set XDG_CACHE_HOME to another folder.") &&
        attempt(
            "scratch", [&] { return check_scratch(); }, "Make room, or set TMPDIR to another folder.") &&
        choose_sandbox() && attempt("compiler", [&] { return check_compiler(); });
    if (usable) {
      attempt("simulator", [&] { return check_simulator(); });
      examine_gpus();
      attempt(
          "sandbox", [&] { return check_sandbox(); },
          environment_value("WARPGRADE_SANDBOX") == "none" ? unset_remedy : sandbox_remedy);
      attempt(
          "limits",
          [&] { return fmt::format("held for {}", fmt::join(check_limits(machine_.confinement), ", ")); },
          "Limits need a /proc that shows your own processes.");
    }
    if (const auto course = find_course(".")) attempt("tasks", [&] { return check_tasks(*course); });
    return diagnoses_;
  }

 private:
  bool attempt(const std::string& subject, const std::function<std::string()>& check,
               const char* remedy = "") {
    try {
      diagnoses_.push_back({subject, Health::ok, check()});
    } catch (const std::runtime_error& failure) {
      diagnoses_.push_back({subject, Health::failed, printable(failure.what()), remedy});
    }
    return diagnoses_.back().health == Health::ok;
  }

  bool choose_sandbox() {
    try {
      isolation_ = detect_isolation();
    } catch (const std::runtime_error& failure) {
      diagnoses_.push_back({"sandbox", Health::failed, printable(failure.what()), unset_remedy});
      return false;
    }
    return true;
  }

  static BuildRequest probe() { return {.sources = {{"probe.cu", std::string(probe_source)}}}; }

  static std::string describe_room(const fs::path& folder) {
    const std::uint64_t megabytes = free_disk_bytes(folder) >> 20;
    std::string text = fmt::format("{} has {} MB free", folder.string(), megabytes);
    if (megabytes < least_disk_bytes >> 20) throw GraderFault(text);
    return text;
  }

  static std::string check_cache() {
    const TempFolder writable(cache_folder("builds"));
    return describe_room(cache_folder("builds").parent_path());
  }

  std::string check_scratch() {
    targets_.emplace();
    return describe_room(temporary_parent());
  }

  std::string check_compiler() {
    machine_ = inspect_machine(isolation_, {}, true);
    return fmt::format("{} ({})", machine_.toolkit.description(), machine_.toolkit.nvcc.string());
  }

  void note_output(const ProcessResult& process, const std::string& explanation) {
    has_probed_ |= process.succeeded();
    escapes_.merge(targets_->escapes_of(process));
    if (!process.standard_output.starts_with("kernel\n"))
      throw GraderFault("a test kernel did not give its result" + explanation);
  }

  std::string check_simulator() {
    const TempFolder scratch;
    const ProgramRun run =
        run_program(machine_, probe(), {.arguments = targets_->probe_arguments(), .scratch = scratch.path()},
                    {.instructions = RunLimits{}.instructions, .threads = available_cores()});
    note_output(run.process, list_findings(run.findings));
    return "compiled and ran a kernel";
  }

  std::string check_sandbox() {
    const Isolation isolation = machine_.confinement.isolation;
    if (targets_->compiler_can_read(machine_)) escapes_.insert("include a file outside");
    const std::string escapes = fmt::format("a program could {}", fmt::join(escapes_, ", "));
    if (isolation == Isolation::none) {
      throw GraderFault(fmt::format("there is none (bubblewrap: {}; landlock: {}), and {}",
                                    why_unused(Isolation::bubblewrap), why_unused(Isolation::landlock),
                                    escapes));
    }
    if (!has_probed_) throw GraderFault("it could not be tried, as the test program did not run");
    if (!escapes_.empty()) throw GraderFault(fmt::format("under {} {}", name_of(isolation), escapes));
    return fmt::format("{} and seccomp refused outside files, the network, signals and new processes",
                       name_of(isolation));
  }

  static std::string why_unused(Isolation isolation) {
    return obstacle_to(isolation).value_or("turned off by WARPGRADE_SANDBOX");
  }

  static std::string describe_old_card(const Card& card) {
    constexpr unsigned volta = 70;
    return fmt::format("the {} has compute capability {}.{}, so it times {}", card.name,
                       card.architecture / 10, card.architecture % 10,
                       card.architecture >= volta
                           ? "only tasks with 'architecture: 70', and only with CUDA 12"
                           : "nothing; points for speed stay pending");
  }

  void examine_gpus() {
    const CardSearch& search = machine_.gpu;
    if (!search.has_driver) {
      diagnoses_.push_back(
          {"gpu", Health::absent, search.obstacle + "; points for speed stay pending, and all else works"});
    } else if (search.all.empty()) {
      diagnoses_.push_back({"gpu", Health::failed, search.obstacle, gpu_remedy});
    }
    for (const Card& card : search.all) {
      if (card.architecture < default_architecture) {
        diagnoses_.push_back({"gpu", Health::absent, describe_old_card(card)});
      } else {
        attempt(
            "gpu", [&] { return check_gpu(card); }, gpu_remedy);
      }
    }
  }

  std::string check_gpu(const Card& card) {
    BuildRequest request = probe();
    request.card_architecture = card.compiled_architecture;
    const Build build = build_submission(machine_.toolkit, machine_.confinement, request);
    const TempFolder scratch;
    Command command = gpu_driver_command(machine_.toolkit, card, {"main", build.module}, scratch.path());
    std::ranges::copy(targets_->probe_arguments(), std::back_inserter(command.arguments));
    command.readable.push_back(build.module);
    const FileLock undisturbed(card_lock_path(card));
    const ProcessResult process = run_sandboxed(machine_.confinement, std::move(command));
    note_output(process, ": " + process.standard_error);
    return fmt::format("{} at {}, compute capability {}.{}: ran a kernel in the sandbox", card.name,
                       card.bus_address, card.architecture / 10, card.architecture % 10);
  }

  static std::string check_tasks(const fs::path& course) {
    std::set<std::string> names;
    for (const auto& entry : fs::directory_iterator(course / "assignments")) {
      if (fs::exists(entry.path() / "task.yaml")) names.insert(load_task(fs::proximate(entry.path())).name);
    }
    return fmt::format("{}: {}", count_of(names.size(), "valid spec"), fmt::join(names, ", "));
  }

  std::optional<EscapeTargets> targets_;
  Isolation isolation_ = Isolation::none;
  Machine machine_;
  bool has_probed_ = false;
  std::set<std::string> escapes_;
  std::vector<Diagnosis> diagnoses_;
};

struct DoctorOptions : Options {
  ClusterOptions cluster;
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
    checks.push_back({{"check", diagnosis.subject},
                      {"result", names.at(health)},
                      {"detail", diagnosis.detail},
                      {"remedy", diagnosis.remedy}});
    if (!diagnosis.remedy.empty()) table.add({{""}, {""}, {diagnosis.remedy}});
  }
  const bool healthy = std::ranges::count(diagnoses, Health::failed, &Diagnosis::health) == 0;
  deliver(options, options.json
                       ? json_text({{"schema", result_schema}, {"ok", healthy}, {"checks", checks}}, 2) + "\n"
                       : table.render(output_palette(options)));
  return healthy ? Exit::done : Exit::could_not_judge;
}

}  // namespace

Subcommand doctor_command() {
  const auto options = std::make_shared<DoctorOptions>();
  return {"doctor", "Try everything that grading needs on this machine", "doctor",
          flags_of({cluster_flags(options->cluster, "Try it on a cluster's nodes instead"),
                    {{"--backend",
                      &options->backend,
                      "With --slurm: sim leaves the GPU nodes out",
                      "NAME",
                      {"auto", "sim"}},
                     json_flag(*options),
                     output_flag(*options)}}),
          [options] {
            check_cluster_flags(options->cluster);
            return options->cluster.is_used ? doctor_on_cluster(*options, options->cluster.site)
                                            : doctor(*options);
          }};
}

}  // namespace warpgrade::cli
