#include "course/marks/mark.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

using InForce = std::vector<const Adjustment*>;

const Adjustment* latest(const InForce& adjustments, Action action) {
  const auto found = std::find_if(adjustments.rbegin(), adjustments.rend(),
                                  [&](const Adjustment* one) { return one->action == action; });
  return found == adjustments.rend() ? nullptr : *found;
}

std::string reason_for_review(const Result& result) {
  const auto fault = std::ranges::find(result.findings, FindingGroup::grader,
                                       [](const Finding& finding) { return group_of(finding.kind); });
  if (fault == result.findings.end()) return "it is unclear whether the host did the work";
  return fault->kind == FindingKind::unsupported ? "the simulator cannot run it" : "the grader failed on it";
}

// The mark that one attempt would give.
class AttemptMarker {
 public:
  AttemptMarker(Mark& mark, const Record& record, const InForce& adjustments, const TaskPolicy& policy)
      : mark_(mark), result_(mark.result), record_(record), adjustments_(adjustments), policy_(policy) {}

  void run(const Attempt& attempt, Unassessed unassessed) {
    mark_.attempt = attempt.number;
    mark_.arrival = attempt.arrival;
    const Adjustment* correction = correction_of(attempt);
    take_result(correction != nullptr
                    ? *std::ranges::find(record_.attempts, correction->attempt, &Attempt::id)
                    : attempt);
    override_criteria();
    settle();
    mark_.standing = !mark_.review_reason.empty() ? Standing::review
                     : result_.pending > 0        ? Standing::pending
                                                  : Standing::graded;
    treat(unassessed);
    if (correction != nullptr)
      step("for the correction: " + correction->why,
           -std::min(result_.score, points_in(correction->value, result_.max).value_or(0)));
    count_lateness(attempt.arrival, unassessed);
  }

 private:
  void step(std::string what, double points) {
    mark_.steps.push_back({std::move(what), rounded_points(points) + 0.0});
    result_.score = rounded_points(result_.score + rounded_points(points));
  }

  const Adjustment* correction_of(const Attempt& attempt) const {
    const Adjustment* found = nullptr;
    for (const Adjustment* adjustment : adjustments_) {
      const auto copy = std::ranges::find(record_.attempts, adjustment->attempt, &Attempt::id);
      if (adjustment->action == Action::correction && copy->corrects == attempt.id) found = adjustment;
    }
    return found;
  }

  void take_result(const Attempt& attempt) {
    mark_.graded_attempt = attempt.id;
    if (attempt.grading) {
      result_ = attempt.grading->result;
      mark_.graded_at = attempt.grading->graded_at;
      if (result_.status == Status::review) mark_.review_reason = reason_for_review(result_);
    } else {
      result_.pending = result_.max;
      mark_.review_reason =
          attempt.arrival.problem.empty() ? std::string(not_graded_yet) : attempt.arrival.problem;
    }
    mark_.steps.push_back(
        {attempt.corrects != 0 ? "the corrected copy" : fmt::format("attempt {}", attempt.number),
         result_.score});
  }

  void set_points(CriterionResult& criterion, double points, const std::string& why) {
    const double gain = points - criterion.points;
    if (criterion.bonus) {
      result_.bonus = rounded_points(result_.bonus + gain);
    } else {
      step(fmt::format("{}: {}", criterion.id, why), gain);
      result_.pending = std::max(rounded_points(result_.pending - criterion.pending), 0.0);
    }
    criterion.points = points;
    criterion.pending = 0;
    criterion.status = points >= criterion.max ? Verdict::passed
                       : points > 0            ? Verdict::partial
                                               : Verdict::failed;
    criterion.reason = "marked by staff: " + why;
  }

  void override_criteria() {
    const auto awaits_review = [&] {
      return std::ranges::any_of(result_.criteria, [](const CriterionResult& one) {
        return !one.bonus && one.status == Verdict::review;
      });
    };
    const bool awaited_review = awaits_review();
    for (const Adjustment* adjustment : adjustments_) {
      const auto criterion = std::ranges::find(result_.criteria, adjustment->subject, &CriterionResult::id);
      if (adjustment->action != Action::criterion || criterion == result_.criteria.end()) continue;
      const bool is_change = adjustment->value.starts_with('+') || adjustment->value.starts_with('-');
      const double points =
          points_in(adjustment->value, criterion->max).value_or(0) + (is_change ? criterion->points : 0);
      set_points(*criterion, rounded_points(std::clamp(points, 0.0, criterion->max)), adjustment->why);
    }
    if (awaited_review && !awaits_review()) mark_.review_reason.clear();
  }

  // Only what awaits a person is settled; what awaits a GPU stays pending.
  void settle() {
    const Adjustment* settlement = nullptr;
    for (const Adjustment* adjustment : adjustments_) {
      if (adjustment->action == Action::settle && adjustment->attempt == mark_.graded_attempt)
        settlement = adjustment;
    }
    if (settlement == nullptr || mark_.review_reason.empty()) return;
    const bool in_full = settlement->value == "full";
    for (CriterionResult& criterion : result_.criteria) {
      if (criterion.status == Verdict::review)
        set_points(criterion, criterion.points + (in_full ? criterion.pending : 0), settlement->why);
    }
    if (result_.criteria.empty())
      step(settlement->why, std::exchange(result_.pending, 0) * (in_full ? 1 : 0));
    mark_.review_reason.clear();
  }

  void treat(Unassessed unassessed) {
    const double assessed = result_.max - result_.pending;
    const bool awaits_marking = std::ranges::any_of(result_.criteria, [](const CriterionResult& one) {
      return one.manual && !one.bonus && one.pending > 0;
    });
    if (unassessed == Unassessed::rescale && mark_.standing == Standing::pending && assessed > 0 &&
        !awaits_marking) {
      step(fmt::format("scaled up from the {} points that were assessed", short_number(assessed)),
           result_.score * result_.max / assessed - result_.score);
    } else if (unassessed != Unassessed::zero) {
      return;
    }
    result_.pending = 0;
    mark_.standing = Standing::graded;
  }

  void count_lateness(const Arrival& arrival, Unassessed unassessed) {
    if (arrival.time && mark_.deadline) mark_.lateness = lateness_of(*arrival.time, *mark_.deadline, policy_);
    if (const Adjustment* given = latest(adjustments_, Action::late_days)) {
      mark_.lateness.days = static_cast<unsigned>(typed_number(given->value).value_or(0));
    } else if (arrival.marked_late && !(arrival.time && mark_.deadline) && policy_.penalises_lateness() &&
               unassessed != Unassessed::zero) {
      if (mark_.review_reason.empty()) mark_.review_reason = late_without_time;
      mark_.standing = Standing::review;
    }
    mark_.late_penalty =
        rounded_points(late_penalty(policy_.late, mark_.lateness.days, result_.score, result_.max));
    if (mark_.late_penalty > 0) step(count_of(mark_.lateness.days, "day") + " late", -mark_.late_penalty);
    if (policy_.late.zero_after > 0 && mark_.lateness.days > policy_.late.zero_after) {
      result_.bonus = result_.pending = 0;
      mark_.standing = Standing::graded;
    }
  }

  Mark& mark_;
  Result& result_;
  const Record& record_;
  const InForce& adjustments_;
  const TaskPolicy& policy_;
};

std::size_t counted_position(const std::vector<Mark>& marks, const Record& record, const InForce& adjustments,
                             CountedAttempt rule) {
  if (const Adjustment* choice = latest(adjustments, Action::attempt)) {
    const unsigned number = std::ranges::find(record.attempts, choice->attempt, &Attempt::id)->number;
    return std::ranges::find(marks, number, &Mark::attempt) - marks.begin();
  }
  if (rule != CountedAttempt::best) return rule == CountedAttempt::first ? 0 : marks.size() - 1;
  // An attempt that may yet turn out the best keeps the mark open.
  return std::ranges::max_element(marks, {},
                                  [](const Mark& mark) {
                                    return std::tuple(mark.result.score + mark.result.pending,
                                                      mark.result.score, mark.result.bonus);
                                  }) -
         marks.begin();
}

// While the attempt that counts is not judged, the score of the one before it stands.
void keep_earlier_score(Mark& mark, std::span<const Mark> earlier) {
  const auto is_judged = [](const Mark& one) {
    return !one.graded_at.empty() && !has_kind(one.result.findings, FindingKind::grader_fault);
  };
  const auto judged = std::find_if(earlier.rbegin(), earlier.rend(), is_judged);
  if (mark.review_reason.empty() || is_judged(mark) || judged == earlier.rend()) return;
  Mark kept = *judged;
  if (mark.standing == Standing::review) kept.standing = Standing::review;
  kept.review_reason = fmt::format("attempt {} stands in for attempt {}, as {}", kept.attempt, mark.attempt,
                                   mark.review_reason);
  kept.open_attempt = mark.graded_attempt;
  mark = std::move(kept);
}

void apply_last_words(Mark& mark, const InForce& adjustments) {
  Result& result = mark.result;
  const Adjustment* set = latest(adjustments, Action::score);
  const auto move_to = [&](double score, const std::string& what) {
    mark.steps.push_back({what, rounded_points(score - result.score) + 0.0});
    mark.by_staff += mark.steps.back().points;
    result.score = rounded_points(score);
  };
  if (set != nullptr) {
    const double score = points_in(set->value, result.max).value_or(0);
    move_to(std::min(score, result.max),
            fmt::format("set to {} by staff: {}", short_number(score), set->why));
    result.pending = 0;
    mark.standing = Standing::graded;
    mark.is_set_by_hand = true;
  }
  for (const Adjustment* adjustment : adjustments) {
    if (adjustment->action == Action::comment) mark.comments.push_back(adjustment->value);
    if (adjustment->action != Action::add || (set != nullptr && adjustment->id < set->id) ||
        mark.standing == Standing::missing)
      continue;
    const double wanted = std::max(result.score + points_in(adjustment->value, result.max).value_or(0), 0.0);
    const double excess = std::max(wanted - result.max, 0.0);
    move_to(wanted - excess,
            fmt::format("by staff: {}{}", adjustment->why,
                        excess > 0 ? fmt::format(" ({} of it as bonus)", short_number(excess)) : ""));
    result.bonus = rounded_points(result.bonus + excess);
    result.pending = std::min(result.pending, rounded_points(result.max - result.score));
  }
  const Adjustment* excuse = latest(adjustments, Action::excuse);
  if (excuse != nullptr && (set == nullptr || set->id < excuse->id)) mark.standing = Standing::excused;
}

}  // namespace

std::string_view name_of(Standing standing) {
  constexpr std::array<std::string_view, 5> names = {"graded", "pending", "review", "missing", "excused"};
  return names.at(static_cast<std::size_t>(standing));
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

std::vector<const Attempt*> in_order_of_arrival(const std::vector<Attempt>& attempts) {
  std::vector<const Attempt*> own;
  for (const Attempt& attempt : attempts) {
    if (attempt.corrects == 0) own.push_back(&attempt);
  }
  const bool have_times =
      std::ranges::all_of(own, [](const Attempt* one) { return one->arrival.time.has_value(); });
  const bool have_uploads =
      std::ranges::all_of(own, [](const Attempt* one) { return one->arrival.upload > 0; });
  std::ranges::stable_sort(own, {}, [&](const Attempt* one) {
    return std::pair(have_times ? utc_of(*one->arrival.time, "", Repeat::earlier) : Seconds(),
                     have_uploads ? one->arrival.upload : 0);
  });
  return own;
}

Mark mark_of(const Student& student, const TaskRecord& task, const Record& record, const TaskPolicy& policy,
             Unassessed unassessed) {
  const InForce adjustments = in_force(record.adjustments);
  const Adjustment* extension = latest(adjustments, Action::extend);
  Mark mark{.student = &student,
            .result = {.task = task.name, .max = task.max},
            .arrival = {.team = student.team_in(task.name)},
            .deadline = extension != nullptr ? extended_deadline(policy, extension->value) : policy.deadline};
  std::vector<Mark> candidates;
  for (const Attempt* attempt : in_order_of_arrival(record.attempts))
    AttemptMarker(candidates.emplace_back(mark), record, adjustments, policy).run(*attempt, unassessed);
  if (!candidates.empty()) {
    const std::size_t counted = counted_position(candidates, record, adjustments, policy.attempt);
    mark = std::move(candidates[counted]);
    keep_earlier_score(mark, std::span(candidates).first(counted));
  }
  apply_last_words(mark, adjustments);
  if (mark.standing != Standing::review) mark.review_reason.clear();
  mark.result.status = mark.is_unfinished() ? static_cast<Status>(mark.standing) : Status::graded;
  return mark;
}

ReleasedMark as_released(const Mark& mark) {
  return {std::string(name_of(mark.standing)), mark.result.score, mark.result.bonus,
          fmt::format("{}", fmt::join(mark.comments, "\n"))};
}

}  // namespace warpgrade
