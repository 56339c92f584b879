#include "judge/estimate/case_profile.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "judge/backends/simulator/simulation.hpp"
#include "judge/estimate/workload_estimate.hpp"
#include "system/errors.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

// A sample takes a fraction of this. It only ends a block that is too long.
constexpr std::uint64_t instructions_for_profile = 25'000'000;

struct ProfileAttempt {
  CaseProfile profile;
  bool is_too_long = false;
};

// Such an error is as certain on a GPU, and leaves work undone.
bool spoils_time(const Finding& finding, const SimulatorReport& report) {
  if (finding.severity != Severity::error) return false;
  const FindingGroup group = group_of(finding.kind);
  return group == FindingGroup::api || finding.kind == FindingKind::crash ||
         (group == FindingGroup::memory && report.device_failed);
}

std::string obstacle_text(const Finding& finding) {
  return finding.line > 0 ? fmt::format("{}:{}: {}", finding.file, finding.line, finding.message)
                          : finding.message;
}

ProfileAttempt attempt_profile(const Confinement& confinement, const Task& task, const Case& test_case,
                               const BuiltSubmission& submission) {
  SimulatorJob job = job_for(submission.build, submission.sources);
  job.architecture = task.architecture;
  // The task's limits are meant for its small cases.
  job.limits = {.instructions = instructions_for_profile,
                .host_seconds = std::max(task.limits.host_seconds, 30U),
                .memory_mb = std::max(task.limits.memory_mb, 8192U),
                .device_memory_mb = std::max(task.limits.device_memory_mb, 16384U)};
  job.checks_races = false;
  job.sampling = Sampling::at_once;
  const Simulation simulation = visit_shape(task, [&](const auto& shape) {
    return simulate_shape(shape, {confinement, task, test_case, submission.build}, job);
  });
  ProfileAttempt attempt{{decode_workload(simulation.report.workload)}};
  CaseProfile& profile = attempt.profile;
  const bool has_skipped = simulation.report.skipped_blocks;
  if (!simulation.execution.process.succeeded())
    add_doubt(profile.workload.doubts, EstimateDoubt::unfinished);
  // The simulator has dropped its own findings that skipped blocks may have caused, but not how the process
  // ended.
  for (const Finding& finding : simulation.execution.findings) {
    const bool is_ending = group_of(finding.kind) == FindingGroup::process && finding.kernel.empty();
    if (has_skipped && is_ending) continue;
    attempt.is_too_long = finding.kind == FindingKind::timeout;
    profile.is_own_fault = spoils_time(finding, simulation.report);
    if (attempt.is_too_long || profile.is_own_fault || is_ending || has_grader_fault({finding})) {
      profile.obstacle =
          attempt.is_too_long ? "it is too long to simulate, or never ends" : obstacle_text(finding);
      return attempt;
    }
  }
  if (profile.workload.launches.empty()) profile.obstacle = "it launches no kernel on this case";
  return attempt;
}

// Small sizes, such as a mask's width, stay. Nothing if no size is large, or the case cannot be so small.
std::optional<Case> halved_case(const Task& task, Case test_case, unsigned halvings) {
  constexpr double least_large_size = 256;
  bool has_changed = false;
  for (auto& [name, size] : test_case.sizes) {
    if (size < least_large_size || size != std::floor(size)) continue;
    size = std::ceil(std::ldexp(size, -static_cast<int>(halvings)));
    has_changed = true;
  }
  for (auto& fill : test_case.fills) fill.second.sizes = test_case.sizes;
  try {
    for (const Buffer& buffer : task.buffers) {
      if (const Fill* fill = fill_of(buffer, test_case))
        check_fill(*fill, buffer.type, element_count(buffer, test_case));
    }
  } catch (const InputError&) {
    return std::nullopt;
  }
  return has_changed ? std::optional(std::move(test_case)) : std::nullopt;
}

// The halvings that leave a few thousand elements in each buffer, and the largest size no larger than that.
unsigned halvings_for(const Task& task, const Case& test_case) {
  constexpr std::size_t most_elements = 4096;
  for (unsigned halvings = 1;; ++halvings) {
    const std::optional<Case> halved = halved_case(task, test_case, halvings);
    const auto is_small = [&](const Buffer& buffer) {
      return element_count(buffer, *halved) <= most_elements;
    };
    const auto is_small_size = [](const auto& size) { return size.second <= most_elements; };
    if (!halved || halvings == 40 ||
        (std::ranges::all_of(task.buffers, is_small) && std::ranges::all_of(halved->sizes, is_small_size)))
      return halvings;
  }
}

}  // namespace

CaseProfile profile_case(const Confinement& confinement, const Task& task, const Case& test_case,
                         const BuiltSubmission& submission) {
  Case public_case = test_case;
  public_case.timed = public_case.hidden = false;
  ProfileAttempt whole = attempt_profile(confinement, task, public_case, submission);
  if (!whole.is_too_long) return std::move(whole.profile);
  const auto attempt_halved = [&](unsigned halvings) {
    const std::optional<Case> halved = halved_case(task, public_case, halvings);
    return halved ? attempt_profile(confinement, task, *halved, submission).profile : whole.profile;
  };
  // Work that grows with the square of a size needs a smaller one.
  const unsigned usual = halvings_for(task, public_case);
  for (const unsigned halvings : {usual, usual + 4}) {
    CaseProfile profile = attempt_halved(halvings);
    if (!profile.obstacle.empty()) continue;
    CaseProfile smaller = attempt_halved(halvings + 1);
    if (!smaller.obstacle.empty()) break;
    profile.halvings = halvings;
    profile.smaller = std::move(smaller.workload);
    return profile;
  }
  return std::move(whole.profile);
}

}  // namespace warpgrade
