#include "output/pages/mark_summary.hpp"

#include <algorithm>

#include "output/terminal/wording.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

std::string student_name(const Mark& mark) {
  if (mark.student == nullptr) return "";
  return mark.student->name.empty() ? mark.student->handle : mark.student->name;
}

void add_criteria(PageView& view, const Result& result) {
  for (const CriterionResult& criterion : result.criteria) {
    view.add("criteria", {{"id", criterion.id},
                          {"title", criterion.title},
                          {"status", std::string(name_of(criterion.status))},
                          {"points", short_number(criterion.points)},
                          {"max", short_number(criterion.max)},
                          {"earned", percent(criterion.points, criterion.max)},
                          {"open", percent(criterion.pending, criterion.max)},
                          {"is_bonus", flag(criterion.bonus)},
                          {"reason", criterion.reason}});
  }
}

// The first step is the attempt's own score, which needs no sum if nothing has changed it.
void add_steps(PageView& view, const Mark& mark) {
  if (mark.steps.size() <= 1 && !mark.is_set_by_hand) return;
  for (const MarkStep& step : mark.steps) {
    const bool is_first = &step == &mark.steps.front();
    view.add("steps", {{"what", step_text(step)},
                       {"points", is_first ? short_number(step.points) : signed_points(step.points)}});
  }
}

}  // namespace

PageView mark_summary(const Mark& mark, const TaskPolicy& policy) {
  const Result& result = mark.result;
  const std::string standing(name_of(mark.standing));
  const bool has_deduction =
      std::ranges::any_of(mark.steps, [](const MarkStep& step) { return step.points < 0; });
  PageView view{{{"student", student_name(mark)},
                 {"standing", standing},
                 {"is_" + standing, flag(true)},
                 {"is_set_by_hand", flag(mark.is_set_by_hand && mark.has_score())},
                 {"was_withdrawn", flag(!mark.withdrawn_attempts.empty())},
                 {"has_deduction", flag(has_deduction)},
                 {"review_reason", review_text_for_student(mark)},
                 {"score", mark.has_score() ? short_number(result.score) : ""},
                 {"max", short_number(result.max)},
                 {"bonus", result.bonus > 0 ? short_number(result.bonus) : ""},
                 {"unassessed", short_number(result.pending)},
                 {"graded_at", mark.graded_at},
                 {"toolkit", result.provenance.toolkit}}};
  for (const auto& [label, fact] : facts_of(mark, policy))
    view.add("facts", {{"label", label}, {"fact", fact}});
  for (const std::string& comment : mark.comments) view.add("comments", {{"comment", comment}});
  add_criteria(view, result);
  add_steps(view, mark);
  return view;
}

}  // namespace warpgrade
