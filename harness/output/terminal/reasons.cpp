// The sentences for the reasons that marks keep as enums: of a review, of a step and of an adjustment.
#include <fmt/format.h>

#include "output/terminal/wording.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

std::string misfit_text(const Review& review) {
  const Adjustment& adjustment = review.adjustment.value();
  const std::string name = fmt::format("adjustment {} ({})", adjustment.id, describe(adjustment));
  if (review.reason == ReviewReason::criterion_removed) {
    return fmt::format(
        "{} is for a criterion that the task no longer has; undo it, and give the points again", name);
  }
  if (review.reason == ReviewReason::maximum_changed) {
    return fmt::format(
        "{} was made out of {} points, and the maximum has changed; undo it, and give the points again", name,
        short_number(adjustment.out_of));
  }
  return fmt::format("{} was made for another attempt, so this one needs another look; mark {} again", name,
                     adjustment.subject);
}

std::string reason_text(const Review& review) {
  switch (review.reason) {
    case ReviewReason::none: return "";
    case ReviewReason::not_graded_yet:
      return "it is not graded yet; 'warpgrade grade' resumes or collects the work";
    case ReviewReason::intake_problem: return review.problem;
    case ReviewReason::grader_fault: return "the grader failed on it";
    case ReviewReason::unsupported: return "the simulator cannot run it";
    case ReviewReason::implausible_time: return "its time on the GPU is implausible";
    case ReviewReason::doubtful_answer_source: return "it is unclear whether the host did the work";
    case ReviewReason::undecided_criterion: return "the grader could not decide a criterion";
    case ReviewReason::late_without_time: return "the platform marks it late, and no time tells by how much";
    case ReviewReason::criterion_removed:
    case ReviewReason::maximum_changed:
    case ReviewReason::other_attempt_marked: break;
  }
  return misfit_text(review);
}

std::string reason_text_for_student(const Review& review) {
  switch (review.reason) {
    case ReviewReason::not_graded_yet: return "it is not graded yet";
    case ReviewReason::intake_problem: return "the files could not be graded as they were handed in";
    case ReviewReason::other_attempt_marked:
      return "staff marked another attempt, and have yet to read this one";
    case ReviewReason::criterion_removed:
    case ReviewReason::maximum_changed: return "the task has changed since staff gave points for it";
    default: return reason_text(review);
  }
}

std::string with_stand_in(const Mark& mark, const std::string& reason) {
  if (mark.review.open_attempt == 0) return reason;
  return fmt::format("attempt {} stands in for attempt {}, as {}", mark.attempt, mark.review.open_attempt,
                     reason);
}

}  // namespace

std::string review_text(const Mark& mark) {
  return with_stand_in(mark, reason_text(mark.review));
}

std::string review_text_for_student(const Mark& mark) {
  return with_stand_in(mark, reason_text_for_student(mark.review));
}

std::vector<std::string> second_look_reasons(const Mark& mark, const TaskPolicy& policy) {
  std::vector<std::string> reasons;
  if (mark.has_older_adjustment)
    reasons.emplace_back("staff set or added points before this attempt came in, so it needs another look");
  if (mark.is_flagged_low) {
    reasons.push_back(fmt::format("it did real work on the GPU and still scores under {}%",
                                  short_number(policy.flag_below)));
  }
  return reasons;
}

std::string step_text(const MarkStep& step) {
  const std::string amount = short_number(step.amount);
  switch (step.kind) {
    case StepKind::attempt: return "attempt " + amount;
    case StepKind::corrected_copy: return "the corrected copy";
    case StepKind::criterion: return fmt::format("{}: {}", step.criterion, step.why);
    case StepKind::settlement: return step.why;
    case StepKind::rescaling: return fmt::format("scaled up from the {} points that were assessed", amount);
    case StepKind::correction_penalty: return "for the correction: " + step.why;
    case StepKind::lateness: return count_of(static_cast<std::size_t>(step.amount), "day") + " late";
    case StepKind::score_set: return fmt::format("set to {} by staff: {}", amount, step.why);
    case StepKind::addition: break;
  }
  return fmt::format("by staff: {}{}", step.why,
                     step.amount > 0 ? fmt::format(" ({} of it as bonus)", amount) : "");
}

std::string describe(const Adjustment& adjustment) {
  if (adjustment.action == Action::correction) return "corrected copy, penalty " + adjustment.value;
  const std::string name = replace_all(std::string(name_of(adjustment.action)), "_", " ");
  return std::string(trim(fmt::format("{} {}{}{}", name, adjustment.subject,
                                      adjustment.subject.empty() ? "" : " ", adjustment.value)));
}

}  // namespace warpgrade
