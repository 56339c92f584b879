#include "gpu/timing.hpp"

#include <algorithm>
#include <cmath>

namespace warpgrade {
namespace {

// A series is in ascending order.
template <typename Value>
std::vector<double> series_of(const std::vector<Round>& rounds, Value value) {
  std::vector<double> series(rounds.size());
  std::ranges::transform(rounds, series.begin(), value);
  std::ranges::sort(series);
  return series;
}

template <typename Value>
double median_of(const std::vector<Round>& rounds, Value value) {
  return series_of(rounds, value)[rounds.size() / 2];
}

// The reference is the probe: its code is the same every time, so what varies is the machine.
const char* find_noise(const std::vector<Round>& rounds, double reference, const Expectation& expectation) {
  constexpr double jitter_seconds = 20e-6;
  const double allowed_scatter = expectation.crosses_link ? 0.15 : 0.05;
  const double scatter =
      median_of(rounds, [&](const Round& round) { return std::abs(round.reference.claimed - reference); });
  if (scatter > allowed_scatter * reference + jitter_seconds) return "the GPU's times did not repeat";
  constexpr double allowed_slowdown = 1.5;
  const double quiet = expectation.quiet_seconds;
  if (quiet > 0 && reference > allowed_slowdown * quiet + 5 * jitter_seconds) return "the GPU was busy";
  return nullptr;
}

// By the grader's clock no call was quicker than this, after allowing for the messages to and fro.
double bound_by_own_clock(const std::vector<Round>& rounds) {
  constexpr double latency_seconds = 200e-6;
  const auto overhead = [](const Round& round) { return round.reference.observed - round.reference.claimed; };
  const auto observed = [](const Round& round) { return round.own.observed; };
  return series_of(rounds, observed).front() - series_of(rounds, overhead).back() - latency_seconds;
}

// The copies in and out are the same work for both, unless the submission computes during them.
bool works_outside_its_call(const std::vector<Round>& rounds) {
  constexpr double slack_seconds = 0.02;
  const auto own = [](const Round& round) { return round.own.exposed - round.own.observed; };
  const auto reference = [](const Round& round) {
    return round.reference.exposed - round.reference.observed;
  };
  return series_of(rounds, own).front() > 2 * series_of(rounds, reference).back() + slack_seconds;
}

}  // namespace

Expectation expectation_for(const Task& task, const Case& test_case, const CardLimits& limits) {
  Expectation expectation;
  expectation.crosses_link = std::ranges::any_of(
      task.buffers, [](const Buffer& buffer) { return buffer.memory != MemoryKind::device; });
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

Timing judge_timing(const std::vector<Round>& rounds, const Expectation& expectation) {
  const char* const contradiction = "the time from its own process contradicts the grader's clock";
  const bool possible = std::ranges::all_of(rounds, [](const Round& round) {
    return round.own.claimed > 0 && round.own.claimed <= round.own.observed;
  });
  if (!possible) return {.status = TimingStatus::implausible, .doubt = contradiction};

  const double claimed = median_of(rounds, [](const Round& round) { return round.own.claimed; });
  const double reference = median_of(rounds, [](const Round& round) { return round.reference.claimed; });
  const double own = std::max(claimed, bound_by_own_clock(rounds));
  const auto in_doubt = [&](TimingStatus status, const char* doubt) {
    return Timing{1000 * own, 1000 * reference, status, doubt};
  };
  if (const char* noise = find_noise(rounds, reference, expectation))
    return in_doubt(TimingStatus::noisy, noise);
  constexpr double allowed_disagreement = 1.1;
  if (own > allowed_disagreement * claimed) return in_doubt(TimingStatus::implausible, contradiction);
  if (works_outside_its_call(rounds))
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
