#include "judge/program_shape/program_timing.hpp"

#include <algorithm>

namespace warpgrade {
namespace {

std::vector<double> in_order(const std::vector<ProgramTimes>& runs, double ProgramTimes::*time) {
  std::vector<double> series;
  series.reserve(runs.size());
  for (const ProgramTimes& run : runs) series.push_back(run.*time);
  std::ranges::sort(series);
  return series;
}

// The quickest run is the one that counts, so another must come close to it.
bool repeats(const std::vector<ProgramTimes>& runs) {
  constexpr double allowed_scatter = 0.15;
  constexpr double jitter_seconds = 20e-6;
  const std::vector<double> times = in_order(runs, &ProgramTimes::device);
  return times.size() > 1 && times[1] <= (1 + allowed_scatter) * times[0] + jitter_seconds;
}

}  // namespace

bool needs_another_run(const std::vector<ProgramTimes>& own, const std::vector<ProgramTimes>& reference,
                       const Expectation& expectation) {
  constexpr std::size_t fewest_runs = 3;
  constexpr std::size_t most_runs = 5;
  if (own.size() < fewest_runs || own.size() >= most_runs) return own.size() < fewest_runs;
  constexpr double leeway = 1.25;
  const double ratio =
      in_order(own, &ProgramTimes::device).front() / in_order(reference, &ProgramTimes::device).front();
  return !repeats(reference) || std::ranges::any_of(expectation.slopes, [&](const SpeedTest& slope) {
    return ratio > slope.full / leeway && ratio < slope.zero * leeway;
  });
}

Timing judge_program_timing(const std::vector<ProgramTimes>& own, const std::vector<ProgramTimes>& reference,
                            const Expectation& expectation) {
  const double seconds = in_order(own, &ProgramTimes::device).front();
  const double reference_seconds = in_order(reference, &ProgramTimes::device).front();
  const auto with_status = [&](TimingStatus status, const char* doubt) {
    return Timing{1000 * seconds, 1000 * reference_seconds, status, doubt};
  };
  if (std::ranges::any_of(own, [](const ProgramTimes& run) { return run.device > run.wall; }))
    return with_status(TimingStatus::implausible,
                       "the time from its own process contradicts the grader's clock");
  if (std::ranges::any_of(own, [](const ProgramTimes& run) { return run.kernels == 0 || run.device <= 0; }))
    return with_status(TimingStatus::implausible, "it runs no kernel on the timed case");
  if (!repeats(reference)) return with_status(TimingStatus::noisy, "the GPU's times did not repeat");
  constexpr double allowed_slowdown = 1.5;
  if (expectation.quiet_seconds > 0 &&
      reference_seconds > allowed_slowdown * expectation.quiet_seconds + 1e-4)
    return with_status(TimingStatus::noisy, "the GPU was busy");
  // The host's time is not counted, so work that has moved there would pass for speed.
  constexpr double slack_seconds = 0.5;
  if (2 * seconds < reference_seconds &&
      in_order(own, &ProgramTimes::wall).front() >
          2 * in_order(reference, &ProgramTimes::wall).back() + slack_seconds) {
    return with_status(TimingStatus::implausible,
                       "it spends far less time on the GPU than the reference, and far more on the host");
  }
  // A limit that the reference breaks does not describe this task.
  if (seconds < expectation.least_seconds && reference_seconds >= expectation.least_seconds)
    return with_status(TimingStatus::implausible, "it is faster than this GPU can do the task's work");
  return with_status(TimingStatus::steady, "");
}

}  // namespace warpgrade
