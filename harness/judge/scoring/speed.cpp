#include "judge/scoring/speed.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "judge/estimate/explanation.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

constexpr const char* what_is_timed =
    "The whole call is timed: allocations, copies and host code count as well as the kernels.";

// `time` is how the finding puts the submission's own.
Judgement judge_ratio(const Criterion& criterion, const SpeedTest& test, double ratio, std::string reason,
                      const std::string& time, const char* usual_hint) {
  if (ratio <= test.full) return {.earned = 1};
  Finding finding{
      FindingKind::slow,
      fmt::format("{}: {} is {}; full points need at most {} times, and from {} times on it earns none",
                  criterion.id, time, reason, test.full, test.zero),
      criterion.hint.empty() ? usual_hint : criterion.hint};
  finding.case_name = test.case_name;
  return {.earned = std::max(0.0, (test.zero - ratio) / (test.zero - test.full)),
          .reason = std::move(reason),
          .findings = {finding}};
}

Judgement judge_estimated_ratio(const Criterion& criterion, const SpeedTest& test,
                                const CaseEstimate& estimate) {
  if (estimate.is_own_fault)
    return {.reason = fmt::format("fails on {}, as a sample of its blocks shows", test.case_name)};
  if (!estimate.obstacle.empty()) return {.review = 1, .reason = "there is no estimate of its time"};
  if (estimate.ratio() == 0) return {.review = 1, .reason = "there is no estimate of the reference's time"};
  // Where one block is so long, the ratio is mostly far beyond the slope, and no error would bring it back.
  constexpr double beyond_doubt = 10;
  for (const EstimateDoubt doubt : estimate.own.doubts) {
    if (doubt != EstimateDoubt::extrapolated || estimate.ratio() < beyond_doubt * test.zero)
      return {.review = 1, .reason = fmt::format("its estimate may be far off: {}", describe_doubt(doubt))};
  }
  const std::string reason = fmt::format("an estimated {} times the reference's time on the {}",
                                         rough_number(estimate.ratio()), estimate.own.gpu);
  Judgement judgement =
      judge_ratio(criterion, test, estimate.ratio(), reason, "its time",
                  "warpgrade check --estimate says what limits it, and which lines cost most.");
  judgement.reason = reason;
  return judgement;
}

}  // namespace

const CaseEstimate* estimate_for(const Evidence& evidence, const SpeedTest& test) {
  const auto found = std::ranges::find_if(evidence.estimates, [&](const CaseEstimate& estimate) {
    return estimate.case_name == test.case_name &&
           lower_case(estimate.own.gpu) == lower_case(test.estimated_on);
  });
  return found == evidence.estimates.end() ? nullptr : &*found;
}

Judgement judge_timed_run(const Criterion& criterion, const SpeedTest& test, const CaseRun& run) {
  if (!run.timing) return {.reason = (run.completed ? "wrong on " : "no result on ") + test.case_name};
  const Timing& timing = *run.timing;
  if (timing.status == TimingStatus::noisy)
    return {
        .pending = 1, .reason = timing.doubt + ", so it awaits another timing", .awaited = {test.case_name}};
  if (timing.status == TimingStatus::implausible) return {.review = 1, .reason = timing.doubt};
  const double ratio = timing.milliseconds / timing.reference_milliseconds;
  Judgement judgement = judge_ratio(
      criterion, test, ratio,
      fmt::format("{} times the reference's time", ratio < 100 ? short_number(ratio) : rough_number(ratio)),
      fmt::format("{:.3f} ms", timing.milliseconds), what_is_timed);
  judgement.time_kind = TimeKind::measured;
  return judgement;
}

Judgement judge_estimate(const Criterion& criterion, const SpeedTest& test, const CaseEstimate& estimate) {
  Judgement judgement = judge_estimated_ratio(criterion, test, estimate);
  judgement.time_kind = TimeKind::estimated;
  // A GPU that comes later still times it, and its time then counts.
  judgement.awaited = {test.case_name};
  return judgement;
}

}  // namespace warpgrade
