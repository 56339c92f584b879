#include "output/pages/task_page.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "output/pages/source_listing.hpp"
#include "output/pages/statistics.hpp"
#include "output/pages/triage.hpp"
#include "output/terminal/wording.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

class TaskView {
 public:
  TaskView(const TaskMarks& task, const StudentLinks& links, const std::string& overview_link)
      : task_(task), links_(links) {
    const TaskPolicy& policy = task.policy;
    view_.texts = {
        {"task", task.task.title.empty() ? task.task.name : task.task.title},
        {"task_name", task.task.name},
        {"overview_link", overview_link},
        {"released_at", task.task.released_at},
        {"deadline", policy.deadline ? local_time(*policy.deadline, policy) + " " + policy.time_zone : ""}};
    view_.lists["follow_ups"] = follow_up_rows(task, links);
    add_headlines();
    add_pass_rates();
    add_causes();
    add_zeros();
    add_run_times();
    add_hand_in_times();
    for (const Mark& mark : task.marks) add_row(mark);
  }

  const PageView& view() const { return view_; }

 private:
  PageTexts link_to(const Mark& mark) const {
    return {{"student", mark.student->handle}, {"link", links_.at(mark.student->number)}};
  }

  void add_headlines() {
    std::vector<double> scores;
    for (const Mark& mark : task_.marks) {
      if (mark.has_score()) scores.push_back(mark.result.score);
    }
    add_headline(view_, "handed in", std::to_string(scores.size()));
    add_score_distribution(view_, scores, task_.task.max);
    for (const Standing standing :
         {Standing::pending, Standing::review, Standing::missing, Standing::excused}) {
      if (const auto count = std::ranges::count(task_.marks, standing, &Mark::standing))
        add_headline(view_, std::string(name_of(standing)), std::to_string(count));
    }
  }

  void add_pass_rates() {
    std::vector<const CriterionResult*> criteria;
    std::map<std::string, std::map<Verdict, double>> verdicts;
    for (const Mark& mark : task_.marks) {
      for (const CriterionResult& criterion : mark.result.criteria) {
        if (!verdicts.contains(criterion.id)) criteria.push_back(&criterion);
        ++verdicts[criterion.id][criterion.status];
      }
    }
    for (const CriterionResult* criterion : criteria) {
      std::map<Verdict, double>& count = verdicts[criterion->id];
      const double open = count[Verdict::pending] + count[Verdict::review];
      const double all = count[Verdict::passed] + count[Verdict::partial] + count[Verdict::failed] + open;
      view_.add("criteria", {{"id", criterion->id},
                             {"title", criterion->title},
                             {"is_bonus", flag(criterion->bonus)},
                             {"passed", percent(count[Verdict::passed], all)},
                             {"partial", percent(count[Verdict::partial], all)},
                             {"open", percent(open, all)},
                             {"rate", fmt::format("{} of {}", count[Verdict::passed], all)},
                             {"unassessed", open > 0 ? short_number(open) : ""}});
    }
  }

  // Each group has the list `students`. The largest comes first.
  void add_groups(const std::string& list, std::map<std::string, PageView>&& groups) {
    for (auto& [name, group] : groups) {
      const std::size_t count = group.lists["students"].size();
      group.texts.insert(
          {{"name", name},
           {"count", std::to_string(count)},
           {"share", percent(static_cast<double>(count), static_cast<double>(task_.marks.size()))}});
      view_.lists[list].push_back(std::move(group));
    }
    std::ranges::stable_sort(view_.lists[list], std::greater(),
                             [](const PageView& group) { return group.lists.at("students").size(); });
  }

  void add_causes() {
    std::map<std::string, PageView> groups;
    for (const Mark& mark : task_.marks) {
      for (const std::size_t index : causes_in(mark.result)) {
        const Finding& finding = mark.result.findings[index];
        PageView& group = groups[std::string(name_of(finding.kind))];
        group.texts.emplace("example", line_of(finding.message, 1));
        group.add("students", link_to(mark))
            .texts.insert({{"line", finding.line > 0 ? std::to_string(finding.line) : ""},
                           {"cell", finding.cell > 0 ? std::to_string(finding.cell) : ""},
                           {"anchor", finding_anchor(index)}});
      }
    }
    add_groups("causes", std::move(groups));
  }

  void add_zeros() {
    std::map<std::string, PageView> groups;
    for (const Mark& mark : task_.marks) {
      if (mark.standing != Standing::excused && mark.result.score == 0)
        groups[cause_of_zero(mark)].add("students", link_to(mark));
    }
    add_groups("zeros", std::move(groups));
  }

  void add_run_times() {
    std::vector<double> ratios;
    for (const Mark& mark : task_.marks) {
      if (!mark.result.times.empty()) ratios.push_back(mark.result.times.front().ratio);
    }
    std::vector<HistogramBin> bins;
    for (const double limit : {0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0, 5.0, 10.0})
      bins.push_back({limit, "\u2264" + short_number(limit)});
    bins.push_back({.label = "more"});
    view_.lists["run_times"] = histogram_of(ratios, bins);
  }

  void add_hand_in_times() {
    using Days = std::chrono::duration<double, std::chrono::days::period>;
    const auto utc = [&](const Moment& moment) {
      return utc_of(moment, task_.policy.time_zone, Repeat::earlier);
    };
    std::vector<double> days_late;
    for (const Mark& mark : task_.marks) {
      if (!mark.arrival.time || !mark.deadline) continue;
      // A deadline includes the whole minute or day that it names.
      const Seconds last_second = utc(*mark.deadline) + mark.deadline->precision - Seconds(1);
      days_late.push_back(Days(utc(*mark.arrival.time) - last_second).count());
    }
    view_.lists["hand_in_times"] = histogram_of(days_late, {{-3, "earlier"},
                                                            {-1, "2-3 days early"},
                                                            {-1.0 / 24, "last day"},
                                                            {0, "last hour"},
                                                            {1, "a day late"},
                                                            {3, "2-3 days late"},
                                                            {.label = "later"}});
  }

  void add_row(const Mark& mark) {
    const Result& result = mark.result;
    const std::string ratio = result.times.empty() ? "" : short_number(result.times.front().ratio);
    PageTexts& row = view_.add("rows", student_cell(*mark.student)).texts;
    row.merge(score_cell(mark.standing, result.score, result.max - result.pending));
    row.insert({{"link", links_.at(mark.student->number)},
                {"team", mark.arrival.team},
                {"status", std::string(name_of(mark.standing))},
                {"late", mark.lateness.days > 0 ? std::to_string(mark.lateness.days) : ""},
                {"late_days_spent", mark.late_days_spent > 0 ? std::to_string(mark.late_days_spent) : ""},
                {"ratio", ratio},
                {"kinds", fmt::format("{}", fmt::join(kinds_found(result), ", "))}});
    if (!mark.arrival.team.empty()) view_.texts["has_teams"] = flag(true);
  }

  const TaskMarks& task_;
  const StudentLinks& links_;
  PageView view_;
};

}  // namespace

std::string render_task_page(const TaskMarks& task, const StudentLinks& links,
                             const std::string& overview_link) {
  return render_page(PageTemplate::task, TaskView(task, links, overview_link).view());
}

}  // namespace warpgrade
