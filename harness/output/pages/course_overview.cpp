#include "output/pages/course_overview.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "output/pages/statistics.hpp"
#include "output/pages/triage.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {

void CourseOverview::add(const TaskMarks& task, const std::string& folder, StudentLinks links) {
  totals_.add(task);
  for (auto& link : links) link.second = fmt::format("{}/{}", folder, link.second);
  TaskSummary summary{task.task.name, folder + "/index.html", std::move(links)};
  std::vector<double> scores;
  for (const Mark& mark : task.marks) {
    if (mark.has_score()) scores.push_back(mark.result.score);
    if (mark.standing != Standing::excused) ++summary.expected;
    if (mark.standing == Standing::pending) ++summary.pending;
    summary.assessed[mark.student->number] = mark.result.max - mark.result.pending;
    for (const std::size_t index : causes_in(mark.result)) ++summary.causes[mark.result.findings[index].kind];
  }
  summary.handed_in = scores.size();
  for (PageView& row : follow_up_rows(task, summary.links)) {
    row.texts["row_task"] = summary.name;
    view_.lists["follow_ups"].push_back(std::move(row));
  }
  const double weight = totals_.policy().weight_of(summary.name);
  view_.add("tasks", {{"name", summary.name},
                      {"link", summary.link},
                      {"title", task.task.title},
                      {"weight", weight == 1 ? "" : short_number(weight)},
                      {"is_released", flag(!task.task.released_at.empty())},
                      {"handed_in", fmt::format("{} of {}", summary.handed_in, summary.expected)},
                      {"mean", scores.empty() ? "-" : fmt::format("{:.1f}", mean_of(scores))},
                      {"max", short_number(task.task.max)},
                      {"mean_bar", percent(mean_of(scores), task.task.max)}});
  tasks_.push_back(std::move(summary));
}

std::vector<PageView> CourseOverview::cause_rows() const {
  std::map<FindingKind, std::size_t> counts;
  for (const TaskSummary& task : tasks_) {
    for (const auto& [kind, count] : task.causes) counts[kind] += count;
  }
  std::vector<std::pair<FindingKind, std::size_t>> commonest(counts.begin(), counts.end());
  std::ranges::stable_sort(commonest, std::greater(), [](const auto& cause) { return cause.second; });
  constexpr std::size_t most_causes = 8;
  commonest.resize(std::min(commonest.size(), most_causes));
  std::vector<PageView> rows;
  for (const auto& [kind, count] : commonest) {
    PageView& row = rows.emplace_back(PageView{
        {{"kind", std::string(name_of(kind))},
         {"count", std::to_string(count)},
         {"share", percent(static_cast<double>(count), static_cast<double>(commonest.front().second))}}});
    for (const TaskSummary& task : tasks_) {
      if (const auto found = task.causes.find(kind); found != task.causes.end())
        row.add("in_tasks",
                {{"name", task.name}, {"link", task.link}, {"count", std::to_string(found->second)}});
    }
  }
  return rows;
}

PageView CourseOverview::student_row(const Total& total) const {
  const StudentId student = total.student->number;
  PageView row{student_cell(*total.student)};
  const std::string points =
      total.total.standing == Standing::excused ? "" : short_number(total.total.points);
  row.texts.insert({{"total", points},
                    {"late_days_left", std::to_string(totals_.late_days_left(total))},
                    {"status", std::string(name_of(total.total.standing))}});
  for (std::size_t index = 0; index < tasks_.size(); ++index) {
    const TaskSummary& task = tasks_[index];
    const Score& score = total.scores[index];
    // Somebody who is on no roster has a page only for the tasks that they handed in.
    const bool has_page = task.links.contains(student);
    row.add("scores", score_cell(score.standing, score.points, has_page ? task.assessed.at(student) : 0))
        .texts.insert({{"name", task.name},
                       {"is_dropped", flag(score.is_dropped)},
                       {"link", has_page ? task.links.at(student) : ""}});
  }
  return row;
}

std::string CourseOverview::render() const {
  PageView view = view_;
  view.texts = {{"has_late_days", flag(totals_.policy().late_days > 0)},
                {"drops_lowest", flag(totals_.policy().drop_lowest > 0)}};
  view.lists["causes"] = cause_rows();
  std::vector<double> scores;
  for (const Total& total : totals_.finish()) {
    if (total.total.standing != Standing::excused) scores.push_back(total.total.points);
    view.lists["rows"].push_back(student_row(total));
  }
  const auto sum_of = [&](std::size_t TaskSummary::*count) {
    std::size_t sum = 0;
    for (const TaskSummary& task : tasks_) sum += task.*count;
    return sum;
  };
  add_headline(view, "students", std::to_string(view.lists["rows"].size()));
  add_headline(view, "handed in",
               fmt::format("{} of {}", sum_of(&TaskSummary::handed_in), sum_of(&TaskSummary::expected)));
  add_score_distribution(view, scores, totals_.policy().scale);
  if (const std::size_t pending = sum_of(&TaskSummary::pending); pending > 0)
    view.texts["pending_marks"] = count_of(pending, "mark");
  return render_page(PageTemplate::course, view);
}

}  // namespace warpgrade
