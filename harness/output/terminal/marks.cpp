#include "output/terminal/marks.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "output/terminal/results.hpp"
#include "output/terminal/wording.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

TableCell standing_cell(Standing standing) {
  return {std::string(name_of(standing)), standing == Standing::review    ? Tone::doubtful
                                          : standing == Standing::missing ? Tone::bad
                                                                          : Tone::plain};
}

TableCell score_cell(const Mark& mark) {
  if (!mark.has_score()) return {score_text(mark)};
  return {score_text(mark), mark.standing == Standing::review ? Tone::doubtful
                            : mark.result.has_lost_points()   ? Tone::bad
                                                              : Tone::good};
}

std::string number_or_blank(double value) {
  return value > 0 ? short_number(value) : "";
}

std::string remarks_on(const Mark& mark) {
  std::vector<std::string> remarks = kinds_found(mark.result);
  if (mark.lateness.days > 0 || (mark.arrival.marked_late && !mark.arrival.time))
    remarks.push_back(lateness_text(mark));
  if (!mark.arrival.team.empty()) remarks.push_back("team " + mark.arrival.team);
  return fmt::format("{}", fmt::join(remarks, ", "));
}

std::string render_attempts(const MarkHistory& history, const Palette& palette) {
  Table table({">attempt", "handed in", "from", ""});
  for (const Attempt& attempt : history.record.attempts) {
    std::string remark = attempt.number == history.mark.attempt ? "counts" : "";
    if (attempt.corrects != 0)
      remark =
          fmt::format("staff's correction of attempt {}",
                      std::ranges::find(history.record.attempts, attempt.corrects, &Attempt::id)->number);
    if (!attempt.arrival.problem.empty()) remark += (remark.empty() ? "" : "; ") + attempt.arrival.problem;
    table.add({{std::to_string(attempt.number)},
               {attempt.arrival.time          ? local_time(*attempt.arrival.time, history.policy)
                : attempt.arrival.marked_late ? "late"
                                              : "unknown"},
               {printable_line(attempt.arrival.origin)},
               {printable_line(remark)}});
  }
  return table.render(palette);
}

std::string render_gradings(const std::vector<Grading>& gradings, const Palette& palette) {
  constexpr std::size_t hash_letters = 10;
  Table table(
      {">attempt", "graded at", ">score", ">pending", "status", "task hash", "seed", "toolkit", "GPU"});
  for (const Grading& grading : gradings) {
    const Result& result = grading.result;
    const Provenance& origin = result.provenance;
    table.add({{std::to_string(grading.attempt)},
               {grading.graded_at},
               {fmt::format("{}/{}", short_number(result.score), short_number(result.max))},
               {number_or_blank(result.pending)},
               {std::string(name_of(result.status))},
               {origin.task_hash.substr(0, hash_letters)},
               {printable_line(origin.seed)},
               {origin.toolkit},
               {origin.gpu}});
  }
  return table.render(palette);
}

std::string render_adjustments(const std::vector<Adjustment>& adjustments, const Palette& palette) {
  const std::vector<const Adjustment*> holding = in_force(adjustments);
  Table table({">number", "when", "who", "adjustment", "why"});
  for (const Adjustment& adjustment : adjustments) {
    const bool is_undone = adjustment.action != Action::undo && std::ranges::count(holding, &adjustment) == 0;
    table.add({{std::to_string(adjustment.id)},
               {adjustment.made_at},
               {printable_line(adjustment.who)},
               {printable_line(replace_all(describe(adjustment), "\n", " ")) + (is_undone ? " (undone)" : ""),
                is_undone ? Tone::faint : Tone::plain},
               {printable_line(adjustment.why)}});
  }
  return table.render(palette);
}

std::string render_sum(const Mark& mark, const Palette& palette) {
  Table table({">points", "how the mark comes about"});
  for (const MarkStep& step : mark.steps)
    table.add({{&step == &mark.steps.front() ? short_number(step.points) : signed_points(step.points)},
               {printable_line(step.what)}});
  table.add({{short_number(mark.result.score), Tone::strong}, {"of " + short_number(mark.result.max)}});
  return table.render(palette);
}

}  // namespace

std::string render_class(const std::vector<Mark>& marks, const Palette& palette) {
  const bool timed = std::ranges::any_of(marks, [](const Mark& mark) { return !mark.result.times.empty(); });
  Table table({"student", ">score", ">pending", "status", timed ? ">ms (x reference)" : "", "findings"});
  std::map<Standing, std::size_t> counts;
  std::string reviews;
  double total = 0;
  std::size_t in_mean = 0;
  for (const Mark& mark : marks) {
    const Result& result = mark.result;
    ++counts[mark.standing];
    const bool counts_in_mean = mark.has_score() && mark.review_reason != not_graded_yet;
    total += counts_in_mean ? result.score : 0;
    in_mean += counts_in_mean ? 1 : 0;
    table.add({{mark.student->handle},
               score_cell(mark),
               {number_or_blank(result.pending)},
               standing_cell(mark.standing),
               {result.times.empty()
                    ? ""
                    : fmt::format("{:.3f} ({:.2f})", result.times.front().ms, result.times.front().ratio)},
               {printable_line(remarks_on(mark))}});
    if (mark.standing == Standing::review)
      reviews += fmt::format("{} {}: {}\n", palette.paint(Tone::doubtful, "review"), mark.student->handle,
                             printable_line(mark.review_reason));
  }
  const std::size_t scored = counts[Standing::graded] + counts[Standing::pending] + counts[Standing::review];
  std::string others;
  for (const Standing standing : {Standing::missing, Standing::excused}) {
    if (counts[standing] > 0) others += fmt::format("; {} {}", counts[standing], name_of(standing));
  }
  return fmt::format("{}\n{}{}: {} graded, {} with points pending, {} to review; mean score {}{}\n",
                     table.render(palette), reviews, count_of(scored, "submission"), counts[Standing::graded],
                     counts[Standing::pending], counts[Standing::review],
                     short_number(total / static_cast<double>(std::max<std::size_t>(in_mean, 1))), others);
}

std::string render_totals(const Totals& totals, const Palette& palette) {
  std::vector<std::string> headings = {"student"};
  for (const TaskRecord& task : totals.tasks()) headings.push_back(">" + printable_line(task.name));
  headings.insert(headings.end(), {">total of " + short_number(totals.policy().scale), "status"});
  Table table(headings);
  for (const Total& total : totals.finish()) {
    std::vector<TableCell> row = {{total.student->handle}};
    for (const Score& score : total.scores)
      row.push_back(score.standing >= Standing::missing ? standing_cell(score.standing)
                                                        : TableCell{short_number(score.points)});
    row.insert(row.end(),
               {{short_number(total.total.points), Tone::strong}, standing_cell(total.total.standing)});
    table.add(std::move(row));
  }
  return table.render(palette);
}

MarkHistory history_of(const CourseMarks& course, const std::string& task, StudentId student) {
  Gradebook& gradebook = course.gradebook();
  MarkHistory history{course.task(task), course.policy_of(course.task(task)), course.mark_for(task, student),
                      gradebook.records(task, student)[student], gradebook.history(task, student)};
  history.sources = gradebook.sources_of(history.mark.graded_attempt);
  if (const auto released = gradebook.released_marks(task); released.contains(student))
    history.released = released.at(student);
  return history;
}

std::string render_history(const MarkHistory& history, const Palette& palette) {
  const Mark& mark = history.mark;
  std::string text = palette.paint(Tone::strong, fmt::format("{}: {}, {}", mark.student->introduction(),
                                                             score_text(mark), name_of(mark.standing))) +
                     "\n";
  auto facts = facts_of(mark, history.policy);
  if (!mark.arrival.team.empty()) facts.emplace_back("Team", mark.arrival.team);
  if (!mark.review_reason.empty()) facts.emplace_back("Review", mark.review_reason);
  if (history.released) {
    facts.emplace_back(
        "Released",
        fmt::format("with {} points, {}, at {} by {}", short_number(history.released->score),
                    history.released->status, history.task.released_at, history.task.released_by));
  }
  for (const std::string& comment : mark.comments) facts.emplace_back("Comment", comment);
  for (const auto& [label, fact] : facts) text += fmt::format("{:<11}{}\n", label + ":", printable(fact));
  if (!mark.result.criteria.empty()) text += "\n" + render_result(mark.result, history.sources, palette);
  if (mark.steps.size() > 1 || mark.is_set_by_hand) text += "\n" + render_sum(mark, palette);
  if (!history.record.attempts.empty()) text += "\n" + render_attempts(history, palette);
  if (!history.gradings.empty()) text += "\n" + render_gradings(history.gradings, palette);
  if (!history.record.adjustments.empty())
    text += "\n" + render_adjustments(history.record.adjustments, palette);
  return text;
}

std::string explain_change(const MarkChange& move) {
  const auto& [before, after, is_repeat] = move;
  std::vector<std::string> causes;
  const auto compare = [&](const std::string& what, double old_value, double new_value) {
    if (old_value != new_value)
      causes.push_back(fmt::format("{} {} -> {}", what, short_number(old_value), short_number(new_value)));
  };
  if (before.attempt != after.attempt) causes.push_back(fmt::format("attempt {} counts", after.attempt));
  const std::vector<CriterionResult>& old_criteria = before.result.criteria;
  for (const CriterionResult& criterion : after.result.criteria) {
    const auto old = std::ranges::find(old_criteria, criterion.id, &CriterionResult::id);
    if (old_criteria.empty() || (old != old_criteria.end() && old->points == criterion.points)) continue;
    compare(criterion.id, old == old_criteria.end() ? 0 : old->points, criterion.points);
    if (old != old_criteria.end() && criterion.points < old->points && !criterion.reason.empty())
      causes.back() += fmt::format(" ({})", criterion.reason);
  }
  for (const CriterionResult& old : old_criteria) {
    if (!after.result.criteria.empty() &&
        std::ranges::count(after.result.criteria, old.id, &CriterionResult::id) == 0)
      causes.push_back(old.id + " is dropped");
  }
  compare("maximum", before.result.max, after.result.max);
  compare("pending", before.result.pending, after.result.pending);
  compare("late days", before.lateness.days, after.lateness.days);
  compare("late penalty", before.late_penalty, after.late_penalty);
  if (before.is_set_by_hand != after.is_set_by_hand || before.by_staff != after.by_staff)
    causes.push_back(after.is_set_by_hand ? "set by staff"
                                          : signed_points(after.by_staff - before.by_staff) + " by staff");
  if (before.graded_attempt != after.graded_attempt && before.attempt == after.attempt)
    causes.emplace_back("another copy counts");
  if (before.deadline != after.deadline && after.deadline)
    causes.push_back("due " + to_text(*after.deadline));
  if (before.comments != after.comments) causes.emplace_back("comments");
  if (before.review_reason != after.review_reason && !after.review_reason.empty())
    causes.push_back(after.review_reason);
  return printable_line(fmt::format("{}", fmt::join(causes, ", ")));
}

std::string render_changes(const std::vector<MarkChange>& moves, const Palette& palette) {
  Table table({"student", "task", ">before", ">after", "status", "because"});
  for (const MarkChange& move : moves) {
    const double gain = move.after.result.score - move.before.result.score;
    table.add({{move.after.student->handle},
               {printable_line(move.after.result.task)},
               {score_text(move.before)},
               {score_text(move.after), gain > 0   ? Tone::good
                                        : gain < 0 ? Tone::bad
                                                   : Tone::plain},
               standing_cell(move.after.standing),
               {move.is_repeat ? "this was entered before" : explain_change(move)}});
  }
  return table.render(palette);
}

}  // namespace warpgrade
