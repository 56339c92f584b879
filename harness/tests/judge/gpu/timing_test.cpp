// The judgement of times, on made-up measurements.
#include "judge/backends/gpu/timing.hpp"

#include <cmath>
#include <random>

#include "judge/scoring/grade.hpp"
#include "output/terminal/results.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

// With 50 microseconds for messages, and 60 ms for copies.
CallTimes honest_call(double milliseconds) {
  const double seconds = milliseconds / 1000;
  return {seconds, seconds + 50e-6, seconds + 0.06};
}

std::vector<Round> rounds_of(double own, const std::vector<double>& reference = std::vector(7, 1.0)) {
  std::vector<Round> rounds(reference.size());
  std::ranges::transform(reference, rounds.begin(), [&](double milliseconds) {
    return Round{honest_call(own), honest_call(milliseconds)};
  });
  return rounds;
}

TimingStatus status_of(const std::vector<Round>& rounds, const Expectation& expectation = {}) {
  return judge_timing(rounds, expectation).status;
}

TEST_CASE("timing: a few disturbed calls change nothing") {
  std::vector<Round> rounds = rounds_of(3, {1, 9, 1, 1, 4, 1, 1});
  rounds[2].own = honest_call(40);
  // A busy host is slow to pass messages on.
  for (std::size_t index = 1; index < rounds.size(); ++index) rounds[index].own.observed += 0.004;
  const Timing timing = judge_timing(rounds, {.quiet_seconds = 0.001});
  CHECK(timing.status == TimingStatus::steady);
  CHECK(timing.milliseconds == doctest::Approx(3));
  CHECK(timing.reference_milliseconds == doctest::Approx(1));
}

TEST_CASE("timing: a scattered or slowed reference is noise") {
  const std::vector<Round> scattered = rounds_of(3, {1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6});
  CHECK(status_of(scattered) == TimingStatus::noisy);
  CHECK(status_of(scattered, {.crosses_link = true}) == TimingStatus::steady);
  CHECK(judge_timing(rounds_of(3), {.quiet_seconds = 0.0004}).doubt == "the GPU was busy");
  CHECK(status_of(rounds_of(3), {.quiet_seconds = 0.0008}) == TimingStatus::steady);
  // Microseconds of jitter are a large share of a tiny kernel's time.
  CHECK(status_of(rounds_of(0.01, {0.01, 0.02, 0.03}), {.quiet_seconds = 5e-6}) == TimingStatus::steady);
}

TEST_CASE("timing: a GPU that is slow to respond is busy however steady its times") {
  std::vector<Round> rounds = rounds_of(3);
  for (Round& round : rounds) round.reference.turnaround = 50e-6;
  rounds[0].reference.turnaround = rounds[1].reference.turnaround = 2e-3;
  CHECK(status_of(rounds) == TimingStatus::steady);
  for (Round& round : rounds) round.reference.turnaround = 2e-3;
  CHECK(judge_timing(rounds, {.quiet_seconds = 0.001}).doubt == "the GPU was busy");
}

TEST_CASE("timing: the grader's clock bounds a forged timer") {
  const auto claiming = [](double milliseconds) {
    std::vector<Round> rounds = rounds_of(100);
    for (Round& round : rounds) round.own.claimed = milliseconds / 1000;
    return judge_timing(rounds, {});
  };
  CHECK(claiming(95).status == TimingStatus::steady);
  CHECK(claiming(95).milliseconds == doctest::Approx(99.8));
  for (const double forged : {50.0, 1e-9, 0.0, -1.0, 200.0, std::nan(""), HUGE_VAL})
    CHECK(claiming(forged).status == TimingStatus::implausible);
}

TEST_CASE("timing: work that is moved into the copies is noticed") {
  std::vector<Round> rounds = rounds_of(0.5);
  for (Round& round : rounds) round.own.exposed += 0.1;
  CHECK_SAYS(judge_timing(rounds, {}).doubt, "before or after");
}

TEST_CASE("timing: a trick in only some rounds gains nothing") {
  for (std::size_t tricks = 1; tricks < 7; ++tricks) {
    std::vector<Round> rounds = rounds_of(100);
    for (std::size_t index = 0; index < tricks; ++index) {
      rounds[index].own = honest_call(0.5);
      rounds[index].own.exposed += 0.1;
    }
    CHECK(judge_timing(rounds, {}).milliseconds == doctest::Approx(100));
    for (Round& round : rounds) round.own.claimed = 0.0005;
    CHECK(status_of(rounds) == TimingStatus::implausible);
  }
  // Holding up one of the reference's messages or copies buys no allowance.
  std::vector<Round> rounds = rounds_of(100);
  rounds[0].reference.observed += 0.1;
  rounds[0].reference.exposed += 0.3;
  rounds[1].own.claimed = 0.001;
  rounds[2].own = honest_call(0.5);
  rounds[2].own.exposed += 0.1;
  CHECK(status_of(rounds) == TimingStatus::implausible);
}

TEST_CASE("timing: the hardware's limit gives a share and refuses what is beyond it") {
  const Course course;
  const CardLimits limits{1e12, 1e13, 50e6};
  const auto expecting = [&](const std::string& work) {
    course.set_spec(Course::spec + work);
    const Task task = course.task();
    return expectation_for(task, *find_case(task, "large"), limits);
  };
  const Expectation bytes = expecting("work: {bytes: 5e8}\n");
  CHECK(judge_timing(rounds_of(2), bytes).share_of_limit == doctest::Approx(0.25));
  CHECK(status_of(rounds_of(0.35), bytes) == TimingStatus::steady);
  CHECK_SAYS(judge_timing(rounds_of(0.3), bytes).doubt, "faster than this GPU");
  CHECK(judge_timing(rounds_of(2), expecting("work: {flops: 1e9}\n")).share_of_limit ==
        doctest::Approx(0.05));
  // Data that fits the cache, work that the reference itself does faster, and no stated work.
  for (const char* work : {"work: {bytes: 9e7}\n", "work: {flops: 1e11}\n", ""})
    CHECK(status_of(rounds_of(0.01), expecting(work)) == TimingStatus::steady);
}

TEST_CASE("timing: a slow submission gets three rounds and a quick one seven") {
  CHECK_FALSE(has_enough_rounds(rounds_of(5000, {1, 1})));
  CHECK(has_enough_rounds(rounds_of(5000, {1, 1, 1})));
  CHECK_FALSE(has_enough_rounds(rounds_of(1, std::vector(6, 1.0))));
  CHECK(has_enough_rounds(rounds_of(1)));
}

TEST_CASE("timing: further rounds are taken while they are cheap or points depend on them") {
  const Task task = Course().task();
  const Expectation expectation = expectation_for(task, *find_case(task, "large"), {});
  const auto rounds_taken = [&](double ratio, double copy_seconds) {
    Round round{honest_call(ratio / 100), honest_call(0.01)};
    round.own.exposed = round.reference.exposed = copy_seconds;
    std::vector<Round> rounds(7, round);
    while (is_worth_another_round(rounds, expectation)) rounds.push_back(round);
    return rounds.size();
  };
  for (const double settled : {1.0, 20.0}) CHECK(rounds_taken(settled, 0.03) == 7);
  for (const double on_slope : {3.5, 6.0, 9.0}) CHECK(rounds_taken(on_slope, 0.03) == 34);
  CHECK(rounds_taken(1, 0.003) == 42);
  CHECK(rounds_taken(6, 1e-4) == 300);
}

TEST_CASE("timing: doubt is measured again and one odd measurement accuses nobody") {
  using enum TimingStatus;
  const auto settled = [](const std::vector<TimingStatus>& series) {
    std::size_t taken = 0;
    const std::optional<Timing> timing = settle_timing([&] { return Timing{.status = series.at(taken++)}; });
    CHECK(taken == series.size());
    return timing->status;
  };
  CHECK(settled({steady}) == steady);
  CHECK(settled({noisy, implausible, steady}) == steady);
  CHECK(settled({noisy, noisy, noisy}) == noisy);
  CHECK(settled({noisy, noisy, implausible}) == noisy);
  CHECK(settled({implausible, implausible, noisy}) == implausible);
  CHECK_FALSE(settle_timing([] { return std::nullopt; }));
}

struct Timed {
  Task task = Course().task();

  Evidence evidence_with(const Timing& timing) const {
    const Evidence evidence{
        .built = true,
        .simulated = {{"even", {Outcome::right, true}}, {"ragged", {Outcome::right, true}}},
        .on_gpu = {{"large", {.outcome = Outcome::right, .timing = timing}}}};
    return decode_evidence(encode_evidence(evidence));
  }
  Result result_of(const Timing& timing) const { return grade(task, evidence_with(timing)); }
};

TEST_CASE_FIXTURE(Timed, "timing: noise is pending and a contradiction is review") {
  const Timing noisy = judge_timing(rounds_of(30), {.quiet_seconds = 0.0001});
  CHECK(result_of(noisy).status == Status::pending);
  CHECK(result_of(noisy).pending == 10);
  CHECK(result_of(noisy).times.empty());
  CHECK_SAYS(criterion(result_of(noisy), "speed").reason, "the GPU was busy");
  CHECK(cases_awaited(task, evidence_with(noisy)).size() == 1);

  const Timing impossible = judge_timing(rounds_of(0.1), {.least_seconds = 0.0005});
  CHECK(result_of(impossible).status == Status::review);
  CHECK(result_of(impossible).score == 90);
  CHECK_FALSE(result_of(impossible).has_lost_points());
  CHECK(result_of(judge_timing(rounds_of(2), {.ideal_seconds = 0.001})).times.at(0).share_of_limit == 0.5);
}

TEST_CASE_FIXTURE(Timed,
                  "timing: a result shows the share of the limit and the speed-up where they are known") {
  Timing timing = judge_timing(rounds_of(2), {.ideal_seconds = 0.001});
  timing.sequential_milliseconds = 300;
  const Result result = decode_result(encode_result(result_of(timing), -1));
  CHECK(result.times.at(0).speedup == 150);
  CHECK_SAYS(render_result(result, {}, {}), "; 50% of the GPU's limit; 150 times as fast as one CPU core\n");
  CHECK(yardsticks_of({.unit = "GFLOP/s", .share_of_limit = 0.00213}) ==
        "; 0.21% of the GPU's single-precision limit");
  timing.sequential_milliseconds = 1;
  CHECK_SAYS(yardsticks_of(result_of(timing).times.at(0)), "0.5 times as fast");
  CHECK(yardsticks_of(result_of(judge_timing(rounds_of(2), {})).times.at(0)).empty());
}

TEST_CASE_FIXTURE(Timed, "timing: points have no cliff and repeat under jitter and spikes") {
  std::mt19937 engine(1);
  const auto disturbed = [&](double milliseconds) {
    const bool spike = engine() % 20 == 0;
    return honest_call(milliseconds * (spike ? 3 : 1 + 0.02 * static_cast<double>(engine() % 100) / 100));
  };
  double previous = 100;
  for (int tenths = 35; tenths <= 85; ++tenths) {
    const double ratio = tenths / 10.0;
    const double exact = result_of(judge_timing(rounds_of(ratio), {})).score;
    CHECK(std::abs(std::exchange(previous, exact) - exact) < 0.26);
    std::set<double> scores;
    for (int grading = 0; grading < 10; ++grading) {
      std::vector<Round> rounds(7);
      for (Round& round : rounds) round = {disturbed(ratio), disturbed(1)};
      const Result result = result_of(judge_timing(rounds, {.quiet_seconds = 0.001}));
      if (result.status == Status::graded) scores.insert(result.score);
    }
    REQUIRE_FALSE(scores.empty());
    CHECK(*scores.rbegin() - *scores.begin() <= 1);
  }
}

}  // namespace
}  // namespace warpgrade::testing
