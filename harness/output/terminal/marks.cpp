#include "output/terminal/marks.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "output/terminal/wording.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

TableCell score_cell(const Mark& mark) {
  if (!mark.has_score()) return {score_text(mark)};
  return {score_text(mark), mark.standing == Standing::review ? Tone::doubtful
                            : mark.result.has_lost_points()   ? Tone::bad
                                                              : Tone::good};
}

std::string remarks_on(const Mark& mark) {
  std::vector<std::string> remarks = kinds_found(mark.result);
  if (mark.lateness.days > 0 || (mark.arrival.marked_late && !mark.arrival.time))
    remarks.push_back(lateness_text(mark));
  if (mark.has_older_adjustment) remarks.emplace_back("adjusted before this attempt");
  if (!mark.arrival.team.empty()) remarks.push_back("team " + mark.arrival.team);
  return fmt::format("{}", fmt::join(remarks, ", "));
}

// Lateness is set aside, so the score shown may be lower than the one that was compared.
std::string render_flagged(const TaskMarks& task, const Palette& palette) {
  std::string lines;
  for (const Mark& mark : task.marks) {
    if (!mark.is_flagged_low) continue;
    const std::vector<std::string> kinds = kinds_found(mark.result);
    lines += fmt::format("{} {}: {}{}{}\n", palette.paint(Tone::doubtful, "look at"), mark.student->handle,
                         score_text(mark), kinds.empty() ? "" : ", ", fmt::join(kinds, ", "));
  }
  if (lines.empty()) return "";
  return fmt::format("These did real work on the GPU and still score under {}%; look before releasing:\n{}\n",
                     short_number(task.policy.flag_below), lines);
}

TableCell total_score_cell(const Score& score) {
  TableCell cell = score.standing >= Standing::missing ? standing_cell(score.standing)
                                                       : TableCell{short_number(score.points)};
  return score.is_dropped ? TableCell{"(" + cell.text + ")", Tone::faint} : cell;
}

}  // namespace

TableCell standing_cell(Standing standing) {
  return {std::string(name_of(standing)), standing == Standing::review    ? Tone::doubtful
                                          : standing == Standing::missing ? Tone::bad
                                                                          : Tone::plain};
}

std::string number_or_blank(double value) {
  return value > 0 ? short_number(value) : "";
}

std::string render_class(const TaskMarks& task, const Palette& palette) {
  const std::vector<Mark>& marks = task.marks;
  const bool timed = std::ranges::any_of(marks, [](const Mark& mark) { return !mark.result.times.empty(); });
  Table table({"student", ">score", ">pending", "status", timed ? ">ms (x reference)" : "", "findings"});
  std::map<Standing, std::size_t> counts;
  std::string reviews;
  double total = 0;
  std::size_t in_mean = 0;
  for (const Mark& mark : marks) {
    const Result& result = mark.result;
    ++counts[mark.standing];
    const bool counts_in_mean =
        mark.has_score() && (mark.review.reason != ReviewReason::not_graded_yet || mark.open_attempt != 0);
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
                             printable_line(review_text(mark)));
  }
  const std::size_t scored = counts[Standing::graded] + counts[Standing::pending] + counts[Standing::review];
  std::string others;
  for (const Standing standing : {Standing::missing, Standing::excused}) {
    if (counts[standing] > 0) others += fmt::format("; {} {}", counts[standing], name_of(standing));
  }
  return fmt::format("{}\n{}{}{}: {} graded, {} with points pending, {} to review; mean score {}{}\n",
                     table.render(palette), render_flagged(task, palette), reviews,
                     count_of(scored, "submission"), counts[Standing::graded], counts[Standing::pending],
                     counts[Standing::review],
                     short_number(total / static_cast<double>(std::max<std::size_t>(in_mean, 1))), others);
}

std::string render_totals(const Totals& totals, const Palette& palette) {
  if (totals.tasks().empty()) return "No task counts in the totals yet.\n";
  std::vector<std::string> headings = {"student"};
  for (const TaskRecord& task : totals.tasks()) headings.push_back(">" + printable_line(task.name));
  const CoursePolicy& policy = totals.policy();
  if (policy.late_days > 0) headings.push_back(fmt::format(">late days of {}", policy.late_days));
  headings.insert(headings.end(), {">total of " + short_number(policy.scale), "status"});
  Table table(headings);
  bool has_dropped = false;
  for (const Total& total : totals.finish()) {
    has_dropped |= std::ranges::any_of(total.scores, &Score::is_dropped);
    std::vector<TableCell> row = {{total.student->handle}};
    for (const Score& score : total.scores) row.push_back(total_score_cell(score));
    if (policy.late_days > 0) row.push_back({std::to_string(total.late_days_spent)});
    row.insert(row.end(),
               {{short_number(total.total.points), Tone::strong}, standing_cell(total.total.standing)});
    table.add(std::move(row));
  }
  return table.render(palette) + (has_dropped ? "\nA score in parentheses is dropped from the total.\n" : "");
}

}  // namespace warpgrade
