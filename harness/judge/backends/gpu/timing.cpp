#include "judge/backends/gpu/timing.hpp"

#include <algorithm>
#include <cmath>

namespace warpgrade {
namespace {

template <typename Value>
double median_of(const std::vector<Round>& rounds, Value value) {
  std::vector<double> series(rounds.size());
  std::ranges::transform(rounds, series.begin(), value);
  std::ranges::sort(series);
  return series[rounds.size() / 2];
}

// Whatever disturbs a call makes it longer, so the quickest is the one that repeats.
template <typename Value>
double least_of(const std::vector<Round>& rounds, Value value) {
  return value(std::ranges::min(rounds, {}, value));
}

// The reference is the probe: its code is the same every time, so what varies is the machine.
const char* find_noise(const std::vector<Round>& rounds, const Expectation& expectation) {
  const char* const busy = "the GPU was busy";
  // Another program keeps the card for a slice of a millisecond or more.
  constexpr double longest_turnaround = 0.8e-3;
  if (median_of(rounds, [](const Round& round) { return round.reference.turnaround; }) > longest_turnaround)
    return busy;
  constexpr double jitter_seconds = 20e-6;
  const double allowed_scatter = expectation.crosses_link ? 0.15 : 0.05;
  const double usual = median_of(rounds, [](const Round& round) { return round.reference.claimed; });
  const double scatter =
      median_of(rounds, [&](const Round& round) { return std::abs(round.reference.claimed - usual); });
  if (scatter > allowed_scatter * usual + jitter_seconds) return "the GPU's times did not repeat";
  constexpr double allowed_slowdown = 1.5;
  const double quiet = expectation.quiet_seconds;
  return quiet > 0 && usual > allowed_slowdown * quiet + 5 * jitter_seconds ? busy : nullptr;
}

// By the grader's clock no call was quicker than this, after allowing for the messages to and fro.
double bound_by_own_clock(const std::vector<Round>& rounds) {
  constexpr double latency_seconds = 200e-6;
  const auto overhead = [](const Round& round) { return round.reference.observed - round.reference.claimed; };
  const auto observed = [](const Round& round) { return round.own.observed; };
  return least_of(rounds, observed) - median_of(rounds, overhead) - latency_seconds;
}

// The copies in and out are the same work for both, unless the submission computes during them.
std::vector<Round> rounds_with_usual_copies(std::vector<Round> rounds) {
  constexpr double slack_seconds = 0.005;
  const auto copying = [](const CallTimes& times) { return times.exposed - times.observed; };
  const double usual = median_of(rounds, [&](const Round& round) { return copying(round.reference); });
  std::erase_if(rounds, [&](const Round& round) { return copying(round.own) > 2 * usual + slack_seconds; });
  return rounds;
}

}  // namespace

Expectation expectation_for(const Task& task, const Case& test_case, const CardLimits& limits) {
  Expectation expectation;
  expectation.crosses_link = std::ranges::any_of(
      task.buffers, [](const Buffer& buffer) { return buffer.memory != MemoryKind::device; });
  for (const Criterion& criterion : task.rubric) {
    const auto* speed = std::get_if<SpeedTest>(&criterion.test);
    if (speed != nullptr && speed->case_name == test_case.name) expectation.slopes.push_back(*speed);
  }
  if (!task.work) return expectation;
  const double rate = task.work->in_bytes ? limits.bytes_per_second : limits.flops;
  if (rate <= 0) return expectation;
  const double amount = task.work->amount.evaluate(test_case.sizes);
  if (!expectation.crosses_link) expectation.ideal_seconds = amount / rate;
  // Cards boost past their stated clocks. Inputs may start in the cache, and outputs may end there.
  constexpr double most_boost = 1.25;
  const double cached = task.work->in_bytes ? 2 * limits.cache_bytes : 0;
  expectation.least_seconds = std::max(0.0, amount - cached) / (most_boost * rate);
  return expectation;
}

bool has_enough_rounds(const std::vector<Round>& rounds) {
  constexpr std::size_t most_rounds = 7;
  constexpr std::size_t fewest_rounds = 3;
  constexpr double enough_seconds = 3;
  double spent = 0;
  for (const Round& round : rounds) spent += round.own.observed;
  return rounds.size() >= (spent < enough_seconds ? most_rounds : fewest_rounds);
}

bool is_worth_another_round(const std::vector<Round>& rounds, const Expectation& expectation) {
  constexpr std::size_t most_rounds = 300;
  constexpr double leeway = 1.25;
  const double ratio = least_of(rounds, [](const Round& round) { return round.own.claimed; }) /
                       least_of(rounds, [](const Round& round) { return round.reference.claimed; });
  const bool decides_points = std::ranges::any_of(expectation.slopes, [&](const SpeedTest& slope) {
    return ratio > slope.full / leeway && ratio < slope.zero * leeway;
  });
  double spent = 0;
  for (const Round& round : rounds) spent += round.own.exposed + round.reference.exposed;
  return rounds.size() < most_rounds && spent < (decides_points ? 2 : 0.25);
}

Timing judge_timing(const std::vector<Round>& rounds, const Expectation& expectation) {
  const char* const contradiction = "the time from its own process contradicts the grader's clock";
  const bool possible = std::ranges::all_of(rounds, [](const Round& round) {
    return round.own.claimed > 0 && round.own.claimed <= round.own.observed;
  });
  if (!possible) return {.status = TimingStatus::implausible, .doubt = contradiction};

  const std::vector<Round> usual = rounds_with_usual_copies(rounds);
  const std::vector<Round>& counted = usual.empty() ? rounds : usual;
  const double claimed = least_of(counted, [](const Round& round) { return round.own.claimed; });
  const double reference = least_of(rounds, [](const Round& round) { return round.reference.claimed; });
  const double own = std::max(claimed, bound_by_own_clock(counted));
  const auto in_doubt = [&](TimingStatus status, const char* doubt) {
    return Timing{1000 * own, 1000 * reference, status, doubt};
  };
  if (const char* noise = find_noise(rounds, expectation)) return in_doubt(TimingStatus::noisy, noise);
  constexpr double allowed_disagreement = 1.1;
  if (own > allowed_disagreement * claimed) return in_doubt(TimingStatus::implausible, contradiction);
  if (usual.empty())
    return in_doubt(TimingStatus::implausible, "it seems to work before or after its timed call");

  Timing timing{1000 * own, 1000 * reference};
  // A limit that the reference breaks does not describe this task, as where tensor cores do the work.
  if (reference < expectation.least_seconds) return timing;
  if (own < expectation.least_seconds)
    return in_doubt(TimingStatus::implausible, "it is faster than this GPU can do the task's work");
  timing.share_of_limit = expectation.ideal_seconds / own;
  return timing;
}

std::optional<Timing> settle_timing(const std::function<std::optional<Timing>()>& measure) {
  constexpr unsigned most_measurements = 3;
  std::optional<Timing> noisy;
  std::optional<Timing> implausible;
  unsigned suspicions = 0;
  for (unsigned count = 0; count < most_measurements; ++count) {
    std::optional<Timing> timing = measure();
    if (!timing || timing->status == TimingStatus::steady) return timing;
    suspicions += static_cast<unsigned>(timing->status == TimingStatus::implausible);
    (timing->status == TimingStatus::noisy ? noisy : implausible) = std::move(timing);
  }
  // One odd measurement among noisy ones accuses nobody.
  return 2 * suspicions > most_measurements ? implausible : noisy;
}

}  // namespace warpgrade
