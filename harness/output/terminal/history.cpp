#include "output/terminal/history.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "output/terminal/marks.hpp"
#include "output/terminal/results.hpp"
#include "output/terminal/wording.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

std::string render_attempts(const MarkHistory& history, const Palette& palette) {
  Table table({">attempt", "handed in", "from", ""});
  for (const Attempt& attempt : history.record.attempts) {
    std::string remark = attempt.number == history.mark.attempt ? "counts" : "";
    if (attempt.is_withdrawn) remark = "withdrawn";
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
               {printable_line(step_text(step))}});
  table.add({{short_number(mark.result.score), Tone::strong}, {"of " + short_number(mark.result.max)}});
  return table.render(palette);
}

std::string render_recorded_moves(const std::vector<RecordedMove>& moves, const Palette& palette) {
  Table table({"when", "how the mark moved"});
  for (const RecordedMove& move : moves) table.add({{move.made_at}, {printable_line(move.description)}});
  return table.render(palette);
}

}  // namespace

std::string render_history(const MarkHistory& history, const Palette& palette) {
  const Mark& mark = history.mark;
  std::string text = palette.paint(Tone::strong, fmt::format("{}: {}, {}", mark.student->introduction(),
                                                             score_text(mark), name_of(mark.standing))) +
                     "\n";
  auto facts = facts_of(mark, history.policy);
  if (!mark.arrival.team.empty()) facts.emplace_back("Team", mark.arrival.team);
  if (mark.standing == Standing::review) facts.emplace_back("Review", review_text(mark));
  for (const std::string& reason : second_look_reasons(mark, history.policy))
    facts.emplace_back("Look", reason);
  for (const auto& [name, notes] : history.checker_notes)
    facts.emplace_back("Checker", fmt::format("{}: {}", name, trim(notes)));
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
  if (!history.moves.empty()) text += "\n" + render_recorded_moves(history.moves, palette);
  if (!history.record.adjustments.empty())
    text += "\n" + render_adjustments(history.record.adjustments, palette);
  return text;
}

}  // namespace warpgrade
