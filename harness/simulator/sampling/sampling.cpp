#include "simulator/sampling/sampling.hpp"

#include <cmath>

#include <fmt/format.h>

#include "simulator/sampling/data_dependence.hpp"
#include "simulator/sampling/launch_sample.hpp"
#include "simulator/sampling/skipped_data.hpp"
#include "simulator/sampling/workload.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

// In warp instructions, of which the simulator runs some tens of millions a second.
constexpr std::uint64_t trial_for_checks = 2'000'000;
constexpr std::uint64_t allowance_for_checks = 5'000'000;
constexpr std::uint64_t allowance_for_estimate = 600'000;
constexpr std::uint64_t whole_when_long = 20'000'000;
constexpr std::uint64_t whole_at_once = 1'000'000;
constexpr std::uint64_t whole_for_inputs = 150'000'000;

// The first launch of which blocks were skipped.
struct CutLaunch {
  const Operation* operation = nullptr;
  std::uint64_t blocks_done = 0;
  double run_work = 0;  // that the run would have taken up to its end
  bool is_stuck = false;
};

struct SampledRun {
  std::optional<CutLaunch> first_cut;
  std::uint64_t launches = 0;
  std::uint64_t launches_since_cut = 0;
  std::set<std::tuple<const Routine*, std::uint64_t, unsigned>> sampled_shapes;
  std::uint64_t left_when_block_ended = 0;  // of the budget
  const Operation* latest = nullptr;
  bool awaits_skipped_block = false;
  std::function<std::vector<Function*>()> kernels;
  std::optional<bool> has_dependent_kernel;
  std::uint64_t work_on_inputs = 0;
};

bool is_for_estimate(const Device& device) {
  return device.job.sampling == Sampling::when_long || device.job.sampling == Sampling::at_once;
}

std::uint64_t work_so_far(const Device& device) {
  return device.job.limits.instructions - device.instructions_left;
}

// A benchmark often makes its input with a kernel that only stores. If the work of another kernel may depend
// on that input, it is worth running whole.
bool may_make_input(Launch& launch, SampledRun& run) {
  Device& device = launch.device;
  if (device.job.sampling != Sampling::when_long || data_dependence(device, launch.kernel).reads_global)
    return false;
  const auto is_dependent = [&](Function* kernel) {
    try {
      const DataDependence& dependence = data_dependence(device, device.program.routine_of(*kernel));
      return dependence.is_present && dependence.reads_global;
    } catch (const ptx::Unsupported&) {
      return false;  // it is reported if the kernel is launched
    }
  };
  if (!run.has_dependent_kernel) run.has_dependent_kernel = std::ranges::any_of(run.kernels(), is_dependent);
  return *run.has_dependent_kernel;
}

SamplePlan plan_for(const Device& device, const SampledRun& run) {
  const bool has_cut = run.first_cut.has_value();
  const std::uint64_t left = device.instructions_left;
  if (!is_for_estimate(device)) {
    return {.budget = left,
            .whole = has_cut ? 0 : left,
            .trial = has_cut ? 0 : std::min(trial_for_checks, left / 16),
            .allowance = std::min(allowance_for_checks, left / 4)};
  }
  const std::uint64_t whole = device.job.sampling == Sampling::when_long ? whole_when_long : whole_at_once;
  const std::uint64_t spent = work_so_far(device) - run.work_on_inputs;
  // The more a run has taken, the smaller are its samples.
  const std::uint64_t allowance = allowance_for_estimate * whole / std::max(whole, spent / 2);
  return {.budget = left,
          .whole = has_cut ? 0 : std::min(whole - std::min(whole, spent), left),
          .allowance = std::min(allowance, left / 8),
          .is_for_estimate = true};
}

void plan_launch(const LaunchStart& event) {
  constexpr std::uint64_t most_checked_after_cut = 1000;
  Launch& launch = event.launch;
  Device& device = launch.device;
  SampledRun& run = device.state.get<SampledRun>();
  ++run.launches;
  run.latest = &launch.operation;
  SamplePlan plan = plan_for(device, run);
  if (may_make_input(launch, run))
    plan.whole_if_filling =
        std::min(whole_for_inputs - std::min(whole_for_inputs, run.work_on_inputs), plan.budget / 2);
  LaunchSample& sample = launch.state.get<LaunchSample>();
  sample.start(plan);
  if (run.first_cut) before_launch_on_skipped_data(launch);
  if (plan.is_for_estimate) {
    launch.run_in_order();
    if (!needs_profile(launch, plan.whole == 0) && plan.whole == 0) sample.skip_all(launch);
  } else if (run.first_cut) {
    if (++run.launches_since_cut > most_checked_after_cut) end_checks(device);
    if (!run.sampled_shapes.emplace(&launch.kernel, launch.operation.grid.volume(), launch.threads).second)
      sample.skip_all(launch);
  }
}

void count_block(const BlockCommit& event) {
  event.launch.state.get<LaunchSample>().on_commit(event.launch, event.blocks_done);
  SampledRun& run = event.launch.device.state.get<SampledRun>();
  run.left_when_block_ended = event.launch.device.instructions_left;
  run.awaits_skipped_block = false;
}

void count_wait(const BlockSuspend& event) {
  Launch& launch = event.block.launch;
  if (!launch.runs_in_order()) return;
  LaunchSample& sample = launch.state.get<LaunchSample>();
  launch.device.state.get<SampledRun>().awaits_skipped_block = sample.has_skipped();
  sample.on_suspend(launch);
}

void finish_launch(const LaunchEnd& event) {
  Launch& launch = event.launch;
  Device& device = launch.device;
  SampledRun& run = device.state.get<SampledRun>();
  const LaunchSample& sample = launch.state.get<LaunchSample>();
  run.awaits_skipped_block = false;
  run.left_when_block_ended = device.instructions_left;
  if (sample.is_filling(launch) && !sample.has_skipped()) run.work_on_inputs += launch.work.instructions;
  if (is_for_estimate(device)) record_launch(launch, sample);
  if (sample.has_skipped() && !run.first_cut) {
    const double unrun = sample.projected_work(launch) - static_cast<double>(launch.work.instructions);
    run.first_cut = {&launch.operation, sample.blocks_done(),
                     static_cast<double>(work_so_far(device)) + std::max(unrun, 0.0), sample.is_stuck()};
    run.sampled_shapes.emplace(&launch.kernel, launch.operation.grid.volume(), launch.threads);
  }
  if (run.first_cut) after_launch_on_skipped_data(launch, !sample.has_skipped());
}

// "7.3e9".
std::string rough_count(double count) {
  const int exponent = static_cast<int>(std::floor(std::log10(std::max(count, 1.0))));
  return fmt::format("{:.2g}e{}", count / std::pow(10.0, exponent), exponent);
}

std::string how_to_check_all(const Device& device, double least_work) {
  const double wanted = 1.2 * least_work;
  if (is_for_estimate(device) && least_work < static_cast<double>(device.job.limits.instructions))
    return "To check more of it, run it without --estimate.";
  if (least_work >= most_instructions) {
    return fmt::format("To check all of it, run it at a smaller size: --instructions goes up to {}.",
                       rough_count(most_instructions));
  }
  return fmt::format(
      "To check all of it, give --instructions {} or more{}, or run it at a smaller size. Any later launches "
      "need more again.",
      rough_count(std::min(wanted, most_instructions)), is_for_estimate(device) ? " and no --estimate" : "");
}

Finding describe_cut(Device& device, const CutLaunch& cut) {
  constexpr std::uint64_t many_launches = 10;
  const std::uint64_t launches = device.state.get<SampledRun>().launches;
  const Operation& operation = *cut.operation;
  const std::string why =
      is_for_estimate(device)
          ? "an estimate simulates only a sample of a long run"
          : fmt::format(
                "the program needs about {} warp instructions by the end of this launch, and the budget is "
                "{}",
                rough_count(cut.run_work), rough_count(static_cast<double>(device.job.limits.instructions)));
  const std::string ran =
      !operation.is_kernel()
          ? fmt::format("{} did not run", operation.name)
          : fmt::format("{} of the {} of {} ran{}", cut.blocks_done,
                        count_of(operation.grid.volume(), "block"), operation_text(operation),
                        cut.is_stuck ? ", as others wait for blocks that were skipped" : "");
  Finding finding{FindingKind::partly_checked, fmt::format("{}, so {}; the rest was not checked", why, ran),
                  how_to_check_all(device, cut.run_work)};
  if (is_for_estimate(device))
    finding.hint =
        "From here on the program works on incomplete results, so ignore what it says of them, and the times "
        "that it measures itself. " +
        finding.hint;
  if (!is_for_estimate(device) && launches > many_launches)
    finding.hint +=
        fmt::format(" It has made {} launches: if that is too many, look at the host code.", launches);
  device.locations.place(finding, operation.issued_at);
  return finding;
}

Finding describe_spent_budget(Device& device, const SampledRun& run) {
  const auto budget = static_cast<double>(device.job.limits.instructions);
  Finding finding{
      FindingKind::partly_checked,
      fmt::format("the budget of {} warp instructions is used up after {}; the rest was not checked",
                  rough_count(budget),
                  run.launches == 1 ? "1 launch" : fmt::format("{} launches", run.launches)),
      "To check more of it, raise --instructions, or run it at a smaller size. If it should have ended by "
      "now, look at the host "
      "code that launches this kernel."};
  device.locations.place(finding, run.latest->issued_at);
  return finding;
}

// A loop that never ends takes a good part of the budget without letting a block end.
bool is_budget_spent_on_work(const Device& device, const SampledRun& run, const SimulatorReport& report) {
  if (!report.stopped || report.findings.empty() || run.latest == nullptr) return false;
  const Finding& last = report.findings.back();
  return last.kind == FindingKind::timeout && !last.by_wall_clock &&
         (run.awaits_skipped_block || run.left_when_block_ended < device.job.limits.instructions / 4);
}

}  // namespace

void install_sampling(Device& device, std::function<std::vector<Function*>()> kernels) {
  if (device.job.sampling == Sampling::never) return;
  SampledRun& run = device.state.get<SampledRun>();
  run.left_when_block_ended = device.instructions_left;
  run.kernels = std::move(kernels);
  if (is_for_estimate(device)) subscribe_workload(device.observers);
  subscribe_skipped_data(device.observers, is_for_estimate(device));
  device.observers.subscribe(plan_launch);
  device.observers.subscribe(count_block);
  device.observers.subscribe(count_wait);
  device.observers.subscribe(finish_launch);
}

bool skips_library_call(Device& device, const Operation& operation, const VectorClock& clock,
                        const LibraryCall& call, double instructions) {
  if (!is_for_estimate(device)) return false;
  SampledRun& run = device.state.get<SampledRun>();
  if (instructions <= static_cast<double>(plan_for(device, run).whole)) return false;
  if (!run.first_cut)
    run.first_cut = {&operation, 0, static_cast<double>(work_so_far(device)) + instructions};
  after_skipped_call(device);
  count_library_call(device, operation, clock, call);
  return true;
}

void count_library_call(Device& device, const Operation& operation, const VectorClock& clock,
                        const LibraryCall& call) {
  if (!is_for_estimate(device)) return;
  Pipeline pipeline = call.factor_bytes < 4 ? Pipeline::tensor : Pipeline::fp32;
  if (call.factor_bytes > 4) pipeline = Pipeline::fp64;
  record_library_call(device, operation, clock, {call.flops, call.bytes, pipeline});
}

void conclude_sampling(Device& device, SimulatorReport& report) {
  if (device.job.sampling == Sampling::never) return;
  const SampledRun& run = device.state.get<SampledRun>();
  const bool is_spent = is_budget_spent_on_work(device, run, report);
  if (is_spent) report.findings.pop_back();
  if (is_for_estimate(device)) report.workload = encode_workload(finish_workload(device, report));
  report.skipped_blocks = run.first_cut || is_spent;
  if (!report.skipped_blocks) return;
  drop_findings_on_skipped_data(device, report.findings);
  report.findings.push_back(run.first_cut ? describe_cut(device, *run.first_cut)
                                          : describe_spent_budget(device, run));
}

}  // namespace warpgrade::sim
