#include "output/pages/staff_pages.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "output/pages/view.hpp"
#include "output/terminal/wording.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

struct Bin {
  std::string label;
  std::size_t count = 0;
};

std::vector<PageView> histogram(const std::vector<Bin>& bins) {
  const auto most = static_cast<double>(std::ranges::max(bins, {}, &Bin::count).count);
  std::vector<PageView> columns;
  for (const Bin& bin : most > 0 ? bins : std::vector<Bin>())
    columns.push_back({{{"label", bin.label},
                        {"count", std::to_string(bin.count)},
                        {"height", percent(static_cast<double>(bin.count), most)}}});
  return columns;
}

// A bin takes the values up to its limit, and one more takes the rest.
std::vector<PageView> histogram(const std::vector<double>& values,
                                const std::vector<std::pair<double, std::string>>& limits,
                                const std::string& rest) {
  std::vector<Bin> bins;
  bins.reserve(limits.size() + 1);
  for (const auto& limit : limits) bins.push_back({limit.second});
  bins.push_back({rest});
  for (const double value : values)
    ++bins[std::ranges::count_if(limits, [&](const auto& limit) { return value > limit.first; })].count;
  return histogram(bins);
}

void add_distribution(PageView& view, std::vector<double> scores, double max) {
  constexpr int tenths = 10;
  std::vector<Bin> bins;
  for (int tenth = 0; tenth <= tenths; ++tenth)
    bins.push_back({short_number(max * tenth / tenths) + (tenth < tenths ? "+" : "")});
  for (const double score : scores)
    ++bins[max > 0 ? std::clamp(static_cast<int>(score / max * tenths + 1e-9), 0, tenths) : 0].count;
  view.lists["distribution"] = histogram(bins);
  view.texts["max"] = short_number(max);
  if (scores.empty()) return;
  std::ranges::sort(scores);
  view.add("figures", {{"figure", short_number(std::reduce(scores.begin(), scores.end()) /
                                               static_cast<double>(scores.size()))},
                       {"label", "mean"}});
  view.add("figures",
           {{"figure", short_number((scores[scores.size() / 2] + scores[(scores.size() - 1) / 2]) / 2)},
            {"label", "median"}});
}

std::string cause_of_zero(const Mark& mark) {
  if (mark.standing == Standing::missing) return "handed in nothing";
  if (mark.is_set_by_hand) return "set by staff";
  if (mark.late_penalty > 0) return "too late";
  if (mark.standing == Standing::review) return "awaits review";
  const std::vector<std::string> kinds = kinds_found(mark.result);
  for (const char* fatal : {"forbidden", "not-on-device"}) {
    if (std::ranges::count(kinds, fatal) > 0) return fatal;
  }
  return !kinds.empty() ? kinds.front() : mark.result.pending > 0 ? "not assessed yet" : "adjusted by staff";
}

class TaskView {
 public:
  TaskView(const TaskMarks& task, const std::map<StudentId, std::string>& links)
      : task_(task), links_(links) {
    view_.texts = {{"task", task.task.title.empty() ? task.task.name : task.task.title},
                   {"released_at", task.task.released_at},
                   {"deadline", task.policy.deadline ? local_time(*task.policy.deadline, task.policy) + " " +
                                                           task.policy.time_zone
                                                     : ""}};
    add_figures();
    add_pass_rates();
    add_groups();
    add_times();
    for (const Mark& mark : task.marks) add_row(mark);
  }

  const PageView& view() const { return view_; }

 private:
  std::map<std::string, std::string> link_to(const Mark& mark) const {
    return {{"student", mark.student->handle}, {"link", links_.at(mark.student->number)}};
  }

  void add_figures() {
    std::vector<double> scores;
    for (const Mark& mark : task_.marks) {
      if (mark.has_score()) scores.push_back(mark.result.score);
    }
    view_.add("figures", {{"figure", std::to_string(scores.size())}, {"label", "handed in"}});
    add_distribution(view_, scores, task_.task.max);
    for (const Standing standing :
         {Standing::pending, Standing::review, Standing::missing, Standing::excused}) {
      if (const auto count = std::ranges::count(task_.marks, standing, &Mark::standing))
        view_.add("figures", {{"figure", std::to_string(count)}, {"label", std::string(name_of(standing))}});
    }
  }

  void add_pass_rates() {
    std::vector<const CriterionResult*> firsts;
    std::map<std::string, std::map<Verdict, double>> counts;
    for (const Mark& mark : task_.marks) {
      for (const CriterionResult& criterion : mark.result.criteria) {
        if (!counts.contains(criterion.id)) firsts.push_back(&criterion);
        ++counts[criterion.id][criterion.status];
      }
    }
    for (const CriterionResult* criterion : firsts) {
      std::map<Verdict, double>& count = counts[criterion->id];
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

  void add_groups() {
    std::map<std::string, PageView> mistakes;
    std::map<std::string, PageView> zeros;
    for (const Mark& mark : task_.marks) {
      for (const std::string& kind : kinds_found(mark.result)) {
        const Finding& finding = *std::ranges::find(mark.result.findings, *kind_named(kind), &Finding::kind);
        mistakes[kind].texts.emplace("example", line_of(finding.message, 1));
        mistakes[kind].add("students", link_to(mark)).texts["line"] =
            finding.line > 0 ? std::to_string(finding.line) : "";
      }
      if (mark.standing != Standing::excused && mark.result.score == 0)
        zeros[cause_of_zero(mark)].add("students", link_to(mark));
      if (mark.standing == Standing::review)
        view_.add("reviews", link_to(mark)).texts["reason"] = mark.review_reason;
    }
    for (const auto& [list, groups] : {std::pair("mistakes", &mistakes), {"zeros", &zeros}}) {
      for (auto& [name, group] : *groups) {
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
  }

  void add_times() {
    using Days = std::chrono::duration<double, std::chrono::days::period>;
    std::vector<double> ratios;
    std::vector<double> days;
    for (const Mark& mark : task_.marks) {
      if (!mark.result.times.empty()) ratios.push_back(mark.result.times.front().ratio);
      if (!mark.arrival.time || !mark.deadline) continue;
      const auto utc = [&](const Moment& moment) {
        return utc_of(moment, task_.policy.time_zone, Repeat::earlier);
      };
      days.push_back(
          Days(utc(*mark.arrival.time) - utc(*mark.deadline) - mark.deadline->precision + Seconds(1))
              .count());
    }
    std::vector<std::pair<double, std::string>> limits;
    for (const double limit : {0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0, 5.0, 10.0})
      limits.emplace_back(limit, "\u2264" + short_number(limit));
    view_.lists["run_times"] = histogram(ratios, limits, "more");
    view_.lists["arrivals"] = histogram(days,
                                        {{-3, "earlier"},
                                         {-1, "2-3 days before"},
                                         {-1.0 / 24, "last day"},
                                         {0, "last hour"},
                                         {1, "a day late"},
                                         {3, "2-3 days late"}},
                                        "later");
  }

  void add_row(const Mark& mark) {
    const Result& result = mark.result;
    view_.add("rows", link_to(mark))
        .texts.insert(
            {{"ids", fmt::format("{} {}", mark.student->id(IdKind::id), mark.student->id(IdKind::login))},
             {"team", mark.arrival.team},
             {"score", mark.has_score() ? short_number(result.score) : ""},
             {"status", std::string(name_of(mark.standing))},
             {"late", mark.lateness.days > 0 ? std::to_string(mark.lateness.days) : ""},
             {"ratio", result.times.empty() ? "" : short_number(result.times.front().ratio)},
             {"kinds", fmt::format("{}", fmt::join(kinds_found(result), ", "))}});
  }

  const TaskMarks& task_;
  const std::map<StudentId, std::string>& links_;
  PageView view_;
};

}  // namespace

std::string render_task_page(const TaskMarks& task, const std::map<StudentId, std::string>& links) {
  return render_page(Template::task, TaskView(task, links).view());
}

std::string render_course_page(const Totals& totals, const std::vector<std::string>& links) {
  PageView view;
  for (std::size_t task = 0; task < links.size(); ++task) {
    const std::string& name = totals.tasks()[task].name;
    view.add("tasks", {{"name", name},
                       {"link", links[task]},
                       {"title", totals.tasks()[task].title},
                       {"weight", short_number(totals.policy().weight_of(name))}});
  }
  std::vector<double> scores;
  for (const Total& total : totals.finish()) {
    if (total.total.standing != Standing::excused) scores.push_back(total.total.points);
    PageView& row = view.add("rows", {{"student", total.student->handle},
                                      {"total", short_number(total.total.points)},
                                      {"status", std::string(name_of(total.total.standing))}});
    for (const Score& score : total.scores)
      row.add("scores", {{"score", score.standing >= Standing::missing ? std::string(name_of(score.standing))
                                                                       : short_number(score.points)}});
  }
  view.add("figures", {{"figure", std::to_string(view.lists["rows"].size())}, {"label", "students"}});
  add_distribution(view, scores, totals.policy().scale);
  return render_page(Template::course, view);
}

}  // namespace warpgrade
