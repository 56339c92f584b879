#include "course/marks/attempt_mark.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

ReviewReason reason_for(ReviewCause cause) {
  switch (cause) {
    case ReviewCause::grader_fault: return ReviewReason::grader_fault;
    case ReviewCause::implausible_time: return ReviewReason::implausible_time;
    case ReviewCause::doubtful_answer_source: return ReviewReason::doubtful_answer_source;
    case ReviewCause::unsupported: return ReviewReason::unsupported;
    default: return ReviewReason::undecided_criterion;
  }
}

bool is_relative(const Adjustment& adjustment) {
  return adjustment.value.starts_with('+') || adjustment.value.starts_with('-');
}

// What has come of the adjustments of one criterion.
struct CriterionMarking {
  bool is_marked = false;
  const Adjustment* rescaled = nullptr;
  const Adjustment* for_other_attempt = nullptr;
};

class AttemptMarker {
 public:
  AttemptMarker(Mark& mark, const Attempt& attempt, const MarkingRules& rules)
      : mark_(mark), result_(mark.result), attempt_(attempt), rules_(rules) {}

  void run() {
    mark_.attempt = attempt_.number;
    mark_.arrival = attempt_.arrival;
    const Adjustment* correction = latest_correction();
    take_result(correction != nullptr ? attempt_with(correction->attempt) : attempt_);
    override_criteria();
    settle();
    const bool charges_correction = correction != nullptr && fits_maximum(*correction, result_.max);
    if (correction != nullptr && !charges_correction) note_misfit(ReviewReason::maximum_changed, *correction);
    if (!needs_review()) mark_.review = misfit_;
    mark_.standing = needs_review()        ? Standing::review
                     : result_.pending > 0 ? Standing::pending
                                           : Standing::graded;
    resolve_unassessed();
    if (charges_correction) {
      const double penalty = std::min(result_.score, points_in(correction->value, result_.max).value_or(0));
      add_step({.kind = StepKind::correction_penalty, .points = -penalty, .why = correction->why});
    }
    count_lateness();
  }

 private:
  bool needs_review() const { return mark_.review.reason != ReviewReason::none; }

  const Attempt& attempt_with(AttemptId id) const {
    return *std::ranges::find(rules_.record.attempts, id, &Attempt::id);
  }

  void add_step(MarkStep step) {
    step.points = rounded_points(step.points) + 0.0;  // which turns -0 into 0
    result_.score = rounded_points(result_.score + step.points);
    mark_.steps.push_back(std::move(step));
  }

  void note_misfit(ReviewReason reason, const Adjustment& adjustment) {
    if (misfit_.reason == ReviewReason::none) misfit_ = {.reason = reason, .adjustment = adjustment};
  }

  const Adjustment* latest_correction() const {
    const Adjustment* found = nullptr;
    for (const Adjustment* adjustment : rules_.adjustments) {
      if (adjustment->action == Action::correction &&
          attempt_with(adjustment->attempt).corrects == attempt_.id)
        found = adjustment;
    }
    return found;
  }

  void take_result(const Attempt& graded) {
    mark_.graded_attempt = graded.id;
    if (graded.grading) {
      // The task may have been renamed since.
      std::string task = std::move(result_.task);
      result_ = graded.grading->result;
      result_.task = std::move(task);
      mark_.graded_at = graded.grading->graded_at;
      if (result_.status == Status::review) mark_.review.reason = reason_for(result_.review_cause);
    } else {
      result_.pending = result_.max;
      const std::string& problem = graded.arrival.problem;
      mark_.review = {problem.empty() ? ReviewReason::not_graded_yet : ReviewReason::intake_problem, problem};
    }
    mark_.steps.push_back({graded.corrects != 0 ? StepKind::corrected_copy : StepKind::attempt, result_.score,
                           static_cast<double>(graded.number)});
  }

  void set_points(CriterionResult& criterion, double points, const std::string& why) {
    const double gain = points - criterion.points;
    if (criterion.bonus) {
      result_.bonus = rounded_points(result_.bonus + gain);
    } else {
      add_step({.kind = StepKind::criterion, .points = gain, .why = why, .criterion = criterion.id});
      result_.pending = std::max(rounded_points(result_.pending - criterion.pending), 0.0);
    }
    criterion.points = points;
    criterion.pending = 0;
    criterion.status = points >= criterion.max ? Verdict::passed
                       : points > 0            ? Verdict::partial
                                               : Verdict::failed;
    criterion.reason = "marked by staff: " + why;
  }

  // Whether staff gave the points for these very files. An adjustment from before they were tied to an
  // attempt holds for all that the student had then.
  bool was_read_for(const Adjustment& adjustment) const {
    if (adjustment.attempt == 0 && adjustment.newest_attempt == 0) return true;
    return std::ranges::any_of(rules_.record.attempts, [&](const Attempt& read) {
      return (adjustment.attempt != 0 ? read.id == adjustment.attempt
                                      : read.id <= adjustment.newest_attempt) &&
             read.source_hash == attempt_.source_hash;
    });
  }

  // A later adjustment that sets the points outright makes up for an earlier one that no longer fits.
  void override_criterion(CriterionResult& criterion, const Adjustment& adjustment,
                          CriterionMarking& marking) {
    if (!was_read_for(adjustment)) {
      if (criterion.manual || adjustment.attempt < attempt_.id) marking.for_other_attempt = &adjustment;
    } else if (!fits_maximum(adjustment, criterion.max)) {
      marking.rescaled = &adjustment;
    } else {
      const double points = points_in(adjustment.value, criterion.max).value_or(0) +
                            (is_relative(adjustment) ? criterion.points : 0);
      set_points(criterion, rounded_points(std::clamp(points, 0.0, criterion.max)), adjustment.why);
      marking.is_marked = true;
      if (!is_relative(adjustment)) marking.rescaled = nullptr;
    }
  }

  void override_criteria() {
    if (result_.criteria.empty()) return;
    const auto awaits_review = [&] {
      return std::ranges::any_of(result_.criteria, [](const CriterionResult& one) {
        return !one.bonus && one.status == Verdict::review;
      });
    };
    const bool awaited_review = awaits_review();
    InForce adjustments = rules_.adjustments;
    std::erase_if(adjustments, [&](const Adjustment* one) {
      return one->action != Action::criterion ||
             (one->attempt != 0 && attempt_with(one->attempt).is_withdrawn && !was_read_for(*one));
    });
    std::map<std::string, CriterionMarking> markings;
    for (const Adjustment* adjustment : adjustments) {
      const auto criterion = std::ranges::find(result_.criteria, adjustment->subject, &CriterionResult::id);
      if (criterion == result_.criteria.end()) {
        note_misfit(ReviewReason::criterion_removed, *adjustment);
      } else {
        override_criterion(*criterion, *adjustment, markings[criterion->id]);
      }
    }
    for (const auto& [id, marking] : markings) {
      if (marking.rescaled != nullptr) note_misfit(ReviewReason::maximum_changed, *marking.rescaled);
      if (marking.for_other_attempt != nullptr && !marking.is_marked)
        note_misfit(ReviewReason::other_attempt_marked, *marking.for_other_attempt);
    }
    if (awaited_review && !awaits_review()) mark_.review = {};
  }

  // Only what awaits a person is settled; what awaits a GPU stays pending.
  void settle() {
    const Adjustment* settlement = nullptr;
    for (const Adjustment* adjustment : rules_.adjustments) {
      if (adjustment->action == Action::settle && adjustment->attempt == mark_.graded_attempt)
        settlement = adjustment;
    }
    if (settlement == nullptr || !needs_review()) return;
    const bool in_full = settlement->value == "full";
    for (CriterionResult& criterion : result_.criteria) {
      if (criterion.status == Verdict::review)
        set_points(criterion, criterion.points + (in_full ? criterion.pending : 0), settlement->why);
    }
    if (result_.criteria.empty()) {
      const double open = std::exchange(result_.pending, 0);
      add_step({.kind = StepKind::settlement, .points = in_full ? open : 0, .why = settlement->why});
    }
    mark_.review = {};
  }

  void resolve_unassessed() {
    const double assessed = result_.max - result_.pending;
    const bool awaits_marking = std::ranges::any_of(result_.criteria, [](const CriterionResult& one) {
      return one.manual && !one.bonus && one.pending > 0;
    });
    if (rules_.unassessed == Unassessed::rescale && mark_.standing == Standing::pending && assessed > 0 &&
        !awaits_marking) {
      add_step({StepKind::rescaling, result_.score * result_.max / assessed - result_.score, assessed});
    } else if (rules_.unassessed != Unassessed::zero) {
      return;
    }
    result_.pending = 0;
    mark_.standing = Standing::graded;
  }

  void find_days_late() {
    const Arrival& arrival = attempt_.arrival;
    const bool has_times = arrival.time && mark_.deadline;
    if (has_times) mark_.lateness = lateness_of(*arrival.time, *mark_.deadline, rules_.policy);
    if (const Adjustment* given = latest_of(rules_.adjustments, Action::late_days)) {
      mark_.lateness.days = static_cast<unsigned>(typed_number(given->value).value_or(0));
    } else if (arrival.marked_late && !has_times && rules_.policy.penalises_lateness() &&
               rules_.unassessed != Unassessed::zero) {
      if (!needs_review()) mark_.review.reason = ReviewReason::late_without_time;
      mark_.standing = Standing::review;
    }
  }

  void count_lateness() {
    find_days_late();
    const LatePenalty& rule = rules_.policy.late;
    const unsigned covered = std::min(mark_.lateness.days, rules_.late_days);
    const bool is_too_late = rule.zero_after && mark_.lateness.days - covered > *rule.zero_after;
    // Days that cannot save the work stay in the budget.
    mark_.late_days_spent = is_too_late ? 0 : covered;
    const unsigned charged = mark_.lateness.days - mark_.late_days_spent;
    mark_.late_penalty = rounded_points(late_penalty(rule, charged, result_.score, result_.max));
    if (mark_.late_penalty > 0)
      add_step({StepKind::lateness, -mark_.late_penalty, static_cast<double>(charged)});
    if (!is_too_late) return;
    result_.bonus = result_.pending = 0;
    mark_.standing = Standing::graded;
  }

  Mark& mark_;
  Result& result_;
  const Attempt& attempt_;
  const MarkingRules& rules_;
  Review misfit_;  // the first adjustment that no longer fits
};

}  // namespace

const Adjustment* latest_of(const InForce& adjustments, Action action) {
  const auto found = std::find_if(adjustments.rbegin(), adjustments.rend(),
                                  [&](const Adjustment* one) { return one->action == action; });
  return found == adjustments.rend() ? nullptr : *found;
}

bool fits_maximum(const Adjustment& adjustment, double max) {
  return adjustment.out_of == 0 || adjustment.out_of == max || adjustment.value.ends_with('%') ||
         typed_number(adjustment.value) == 0.0;
}

Mark mark_attempt(Mark blank, const Attempt& attempt, const MarkingRules& rules) {
  AttemptMarker(blank, attempt, rules).run();
  return blank;
}

}  // namespace warpgrade
