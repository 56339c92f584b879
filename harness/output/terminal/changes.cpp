#include "output/terminal/changes.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "output/terminal/marks.hpp"
#include "output/terminal/wording.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

class ChangeExplainer {
 public:
  explicit ChangeExplainer(const MarkChange& change) : before_(change.before), after_(change.after) {}

  std::vector<std::string> causes() && {
    if (before_.attempt != after_.attempt)
      causes_.push_back(after_.attempt == 0 ? "no attempt counts"
                                            : fmt::format("attempt {} counts", after_.attempt));
    compare_criteria();
    compare("maximum", before_.result.max, after_.result.max);
    compare("pending", before_.result.pending, after_.result.pending);
    compare("late days", before_.lateness.days, after_.lateness.days);
    compare("days from the budget", before_.late_days_spent, after_.late_days_spent);
    compare("late penalty", before_.late_penalty, after_.late_penalty);
    compare_decisions();
    compare_origins();
    if (causes_.empty()) compare("score", before_.result.score, after_.result.score);
    if (causes_.empty() && before_.standing != after_.standing)
      causes_.push_back(fmt::format("{} -> {}", name_of(before_.standing), name_of(after_.standing)));
    return std::move(causes_);
  }

 private:
  void compare(const std::string& what, double old_value, double new_value) {
    if (old_value != new_value)
      causes_.push_back(fmt::format("{} {} -> {}", what, short_number(old_value), short_number(new_value)));
  }

  void compare_criteria() {
    const std::vector<CriterionResult>& old_criteria = before_.result.criteria;
    if (old_criteria.empty() || after_.result.criteria.empty()) return;
    for (const CriterionResult& criterion : after_.result.criteria) {
      const auto old = std::ranges::find(old_criteria, criterion.id, &CriterionResult::id);
      compare(criterion.id, old == old_criteria.end() ? 0 : old->points, criterion.points);
      if (old != old_criteria.end() && criterion.points < old->points && !criterion.reason.empty())
        causes_.back() += fmt::format(" ({})", criterion.reason);
    }
    for (const CriterionResult& old : old_criteria) {
      if (std::ranges::count(after_.result.criteria, old.id, &CriterionResult::id) == 0)
        causes_.push_back(old.id + " is dropped");
    }
  }

  // Points that no longer apply are not worded as a new decision of the opposite sign.
  std::string staff_points_cause() const {
    if (after_.is_set_by_hand) return "set by staff";
    if (before_.is_set_by_hand) return "the score that staff set no longer applies";
    if (after_.by_staff == 0 && std::ranges::count(after_.steps, StepKind::addition, &MarkStep::kind) == 0)
      return signed_points(before_.by_staff) + " by staff no longer applies";
    return signed_points(after_.by_staff - before_.by_staff) + " by staff";
  }

  void compare_decisions() {
    if (before_.is_set_by_hand != after_.is_set_by_hand || before_.by_staff != after_.by_staff)
      causes_.push_back(staff_points_cause());
    if (before_.graded_attempt != after_.graded_attempt && before_.attempt == after_.attempt)
      causes_.emplace_back("another copy counts");
    if (before_.deadline != after_.deadline && after_.deadline)
      causes_.push_back("due " + to_text(*after_.deadline));
    if (before_.comments != after_.comments) causes_.emplace_back("comments");
    if (before_.review.reason != after_.review.reason && after_.standing == Standing::review)
      causes_.push_back(review_text(after_));
  }

  // Why the very same files were judged otherwise.
  void compare_origins() {
    const Provenance& old_origin = before_.result.provenance;
    const Provenance& origin = after_.result.provenance;
    if (before_.graded_attempt != after_.graded_attempt || before_.graded_at.empty()) return;
    if (old_origin.judge_revision != origin.judge_revision || old_origin.grader != origin.grader) {
      causes_.emplace_back("judged again by this warpgrade");
    } else if (old_origin.task_hash != origin.task_hash) {
      causes_.emplace_back("the task has changed");
    }
  }

  const Mark& before_;
  const Mark& after_;
  std::vector<std::string> causes_;
};

}  // namespace

std::string explain_change(const MarkChange& change) {
  return printable_line(fmt::format("{}", fmt::join(ChangeExplainer(change).causes(), ", ")));
}

std::string change_line(const MarkChange& change) {
  return fmt::format("{} -> {}: {}", score_text(change.before), score_text(change.after),
                     explain_change(change));
}

std::string render_changes(const std::vector<MarkChange>& changes, const Palette& palette) {
  Table table({"student", "task", ">before", ">after", "status", "because"});
  for (const MarkChange& change : changes) {
    const double gain = change.after.result.score - change.before.result.score;
    table.add({{change.handle},
               {printable_line(change.after.result.task)},
               {score_text(change.before)},
               {score_text(change.after), gain > 0   ? Tone::good
                                          : gain < 0 ? Tone::bad
                                                     : Tone::plain},
               standing_cell(change.after.standing),
               {change.is_repeat ? "this was entered before" : explain_change(change)}});
  }
  return table.render(palette);
}

std::string render_changes_with_count(const std::vector<MarkChange>& changes, bool is_preview,
                                      const Palette& palette) {
  const auto down = std::ranges::count_if(changes, [](const MarkChange& change) {
    return change.after.result.score < change.before.result.score;
  });
  return fmt::format("{}{} {}, {} of them down.{}\n",
                     changes.empty() ? "" : render_changes(changes, palette) + "\n",
                     count_of(changes.size(), "mark"), is_preview ? "would move" : "moved", down,
                     is_preview ? " Nothing has been changed; add --apply and --why to store this." : "");
}

std::string render_downloads(const std::vector<DownloadRecord>& downloads, const Palette& palette) {
  Table table({">download", "entered at", ">attempts", "status", "from"});
  for (const DownloadRecord& download : downloads) {
    table.add({{std::to_string(download.number)},
               {download.entered_at},
               {std::to_string(download.attempts.size())},
               download.is_withdrawn ? TableCell{"withdrawn", Tone::faint} : TableCell{"counts"},
               {download.path.empty() ? "all that an earlier warpgrade entered"
                                      : printable_line(fs::proximate(download.path).string())}});
  }
  return table.render(palette);
}

}  // namespace warpgrade
