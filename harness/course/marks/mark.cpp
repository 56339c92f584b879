#include "course/marks/mark.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "course/marks/attempt_mark.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

using Attempts = std::vector<const Attempt*>;

// `marks` are those of `attempts`.
std::size_t counted_position(const Attempts& attempts, const std::vector<Mark>& marks,
                             const MarkingRules& rules) {
  if (const Adjustment* choice = latest_of(rules.adjustments, Action::attempt)) {
    const auto chosen = std::ranges::find(attempts, choice->attempt, &Attempt::id);
    if (chosen != attempts.end()) return chosen - attempts.begin();
  }
  if (rules.policy.attempt == CountedAttempt::first) return 0;
  if (rules.policy.attempt == CountedAttempt::best) {
    // An attempt that may yet turn out the best keeps the mark open.
    const auto merit = [](const Mark& mark) {
      return std::tuple(mark.result.score + mark.result.pending, mark.result.score, mark.result.bonus,
                        -static_cast<int>(mark.late_days_spent));
    };
    return std::ranges::max_element(marks, {}, merit) - marks.begin();
  }
  const auto are_identical = [](const Attempt* first, const Attempt* second) {
    return !first->source_hash.empty() && first->source_hash == second->source_hash &&
           first->arrival.problem.empty() && second->arrival.problem.empty();
  };
  std::size_t position = attempts.size() - 1;
  while (rules.policy.keeps_first_of_identical && position > 0 &&
         are_identical(attempts[position - 1], attempts[position]))
    --position;
  return position;
}

// While the attempt that counts is not judged, the score of the one before it stands.
void keep_earlier_score(Mark& mark, std::span<const Mark> earlier) {
  const auto is_judged = [](const Mark& one) {
    return !one.graded_at.empty() && !has_kind(one.result.findings, FindingKind::grader_fault);
  };
  const auto judged = std::find_if(earlier.rbegin(), earlier.rend(), is_judged);
  if (mark.review.reason == ReviewReason::none || is_judged(mark) || judged == earlier.rend()) return;
  Mark kept = *judged;
  if (mark.standing == Standing::review) kept.standing = Standing::review;
  kept.review = mark.review;
  kept.review.open_attempt = mark.attempt;
  kept.open_attempt = mark.graded_attempt;
  mark = std::move(kept);
}

// Sets the score, or adds to it.
void apply_points(Mark& mark, const Adjustment& adjustment, Unassessed unassessed) {
  Result& result = mark.result;
  if (!fits_maximum(adjustment, result.max)) {
    if (unassessed == Unassessed::zero || mark.standing == Standing::review) return;
    mark.standing = Standing::review;
    mark.review = {.reason = ReviewReason::maximum_changed, .adjustment = adjustment};
    return;
  }
  const bool sets = adjustment.action == Action::score;
  const double points = points_in(adjustment.value, result.max).value_or(0);
  const double wanted = sets ? points : std::max(result.score + points, 0.0);
  const double score = std::min(wanted, result.max);
  mark.steps.push_back({sets ? StepKind::score_set : StepKind::addition,
                        rounded_points(score - result.score) + 0.0, sets ? points : wanted - score,
                        adjustment.why});
  mark.by_staff += mark.steps.back().points;
  mark.has_older_adjustment |= mark.graded_attempt > adjustment.newest_attempt;
  result.score = rounded_points(score);
  if (sets) {
    result.pending = 0;
    mark.standing = Standing::graded;
    mark.is_set_by_hand = true;
  } else {
    result.bonus = rounded_points(result.bonus + wanted - score);
    result.pending = std::min(result.pending, rounded_points(result.max - result.score));
  }
}

void apply_last_words(Mark& mark, const MarkingRules& rules) {
  const Adjustment* set = latest_of(rules.adjustments, Action::score);
  if (set != nullptr) apply_points(mark, *set, rules.unassessed);
  for (const Adjustment* adjustment : rules.adjustments) {
    if (adjustment->action == Action::comment) mark.comments.push_back(adjustment->value);
    if (adjustment->action == Action::add && (set == nullptr || adjustment->id > set->id) &&
        mark.standing != Standing::missing)
      apply_points(mark, *adjustment, rules.unassessed);
  }
  const Adjustment* excuse = latest_of(rules.adjustments, Action::excuse);
  if (excuse != nullptr && (set == nullptr || set->id < excuse->id)) mark.standing = Standing::excused;
  // Lateness costs these nothing, so there is nothing for the budget to pay for.
  if (mark.is_set_by_hand || mark.standing == Standing::excused) mark.late_days_spent = 0;
}

// A kernel moved data, or went wrong in trying to. An empty kernel and an answer from the CPU do not count.
bool did_gpu_work(const Result& result) {
  const auto is_cpu_answer = [](const Finding& finding) {
    return finding.kind == FindingKind::not_on_device && finding.severity == Severity::error;
  };
  const auto is_slip_in_kernel = [](const Finding& finding) {
    const FindingGroup group = group_of(finding.kind);
    return finding.kind == FindingKind::invalid_launch ||
           (!finding.kernel.empty() && (group == FindingGroup::memory || group == FindingGroup::ordering));
  };
  const auto moved_data = [](const CaseResult& run) {
    return run.counters[Counter::global_load_bytes] > 0 || run.counters[Counter::global_store_bytes] > 0 ||
           run.counters[Counter::global_atomics] > 0 ||
           (run.backend == "gpu" && run.status == Verdict::passed);
  };
  return std::ranges::none_of(result.findings, is_cpu_answer) &&
         (std::ranges::any_of(result.cases, moved_data) ||
          std::ranges::any_of(result.findings, is_slip_in_kernel));
}

// Lateness and pending points are set aside: the question is whether the grader was fair to the work.
bool is_low_despite_work(const Mark& mark, const TaskPolicy& policy) {
  if (mark.is_set_by_hand || (mark.standing != Standing::graded && mark.standing != Standing::pending))
    return false;
  const Result& result = mark.result;
  double earned = 0;
  double assessed = 0;
  for (const CriterionResult& criterion : result.criteria) {
    earned += criterion.bonus ? 0 : criterion.points;
    assessed += criterion.bonus ? 0 : criterion.max - criterion.pending;
  }
  return 100 * (earned + std::max(mark.by_staff, 0.0)) < policy.flag_below * assessed && did_gpu_work(result);
}

// Sorts the attempts for which `key` has a value among the places that they hold, and leaves the others.
template <typename Key>
void sort_where_known(Attempts& attempts, const Key& key) {
  Attempts known;
  std::ranges::copy_if(attempts, std::back_inserter(known),
                       [&](const Attempt* one) { return key(one).has_value(); });
  std::ranges::stable_sort(known, {}, key);
  auto next = known.begin();
  for (const Attempt*& attempt : attempts) {
    if (key(attempt)) attempt = *next++;
  }
}

}  // namespace

std::string_view name_of(Standing standing) {
  constexpr std::array<std::string_view, 5> names = {"graded", "pending", "review", "missing", "excused"};
  return names.at(static_cast<std::size_t>(standing));
}

std::string_view name_of(ReviewReason reason) {
  constexpr auto names = std::to_array<std::string_view>(
      {"", "not-graded-yet", "intake-problem", "grader-fault", "unsupported", "implausible-time",
       "doubtful-answer-source", "undecided-criterion", "late-without-time", "criterion-removed",
       "maximum-changed", "other-attempt-marked"});
  static_assert(names.size() == static_cast<std::size_t>(ReviewReason::other_attempt_marked) + 1);
  return names.at(static_cast<std::size_t>(reason));
}

double rounded_points(double points) {
  return std::round(points * 100) / 100;
}

std::optional<double> points_in(std::string_view text, double max) {
  if (!text.ends_with('%')) return typed_number(text);
  const std::optional<double> percent = typed_number(text.substr(0, text.size() - 1));
  return percent ? std::optional(*percent / 100 * max) : std::nullopt;
}

std::vector<const Adjustment*> in_force(const std::vector<Adjustment>& adjustments) {
  InForce kept;
  for (const Adjustment& adjustment : adjustments) {
    if (adjustment.action != Action::undo) kept.push_back(&adjustment);
    if (adjustment.action == Action::undo)
      std::erase_if(kept, [&](const Adjustment* one) { return std::to_string(one->id) == adjustment.value; });
  }
  return kept;
}

std::vector<const Attempt*> in_order_of_arrival(const std::vector<Attempt>& attempts,
                                                const std::string& zone) {
  Attempts own;
  for (const Attempt& attempt : attempts) {
    if (attempt.corrects == 0 && !attempt.is_withdrawn) own.push_back(&attempt);
  }
  sort_where_known(own, [](const Attempt* one) {
    return one->arrival.upload > 0 ? std::optional(one->arrival.upload) : std::nullopt;
  });
  sort_where_known(own, [&](const Attempt* one) {
    const std::optional<Moment>& time = one->arrival.time;
    return time ? std::optional(utc_of(*time, zone, Repeat::earlier)) : std::nullopt;
  });
  return own;
}

Mark mark_of(const Student& student, const TaskRecord& task, const Record& record, const TaskPolicy& policy,
             Unassessed unassessed, unsigned late_days) {
  const InForce adjustments = in_force(record.adjustments);
  const MarkingRules rules{record, adjustments, policy, unassessed, late_days};
  const Adjustment* extension = latest_of(adjustments, Action::extend);
  Mark mark{.student = &student,
            .result = {.task = task.name, .max = task.max},
            .arrival = {.team = student.team_in(task.name)},
            .deadline = extension != nullptr ? extended_deadline(policy, extension->value) : policy.deadline};
  if (const Attempts attempts = in_order_of_arrival(record.attempts, policy.time_zone); !attempts.empty()) {
    std::vector<Mark> candidates;
    candidates.reserve(attempts.size());
    for (const Attempt* attempt : attempts) candidates.push_back(mark_attempt(mark, *attempt, rules));
    const std::size_t counted = counted_position(attempts, candidates, rules);
    mark = std::move(candidates[counted]);
    keep_earlier_score(mark, std::span(candidates).first(counted));
  }
  apply_last_words(mark, rules);
  if (mark.standing != Standing::review) {
    mark.review = {};
    mark.result.review_cause = ReviewCause::none;
  }
  mark.result.status = mark.is_unfinished() ? static_cast<Status>(mark.standing) : Status::graded;
  mark.is_flagged_low = is_low_despite_work(mark, policy);
  for (const Attempt& attempt : record.attempts) {
    if (attempt.is_withdrawn && attempt.corrects == 0) mark.withdrawn_attempts.push_back(attempt.number);
  }
  return mark;
}

ReleasedMark as_released(const Mark& mark) {
  return {std::string(name_of(mark.standing)), mark.result.score, mark.result.bonus,
          fmt::format("{}", fmt::join(mark.comments, "\n"))};
}

}  // namespace warpgrade
