#include "output/pages/student_page.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "judge/scoring/redaction.hpp"
#include "output/pages/figures.hpp"
#include "output/terminal/results.hpp"
#include "output/terminal/wording.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

using Line = std::pair<std::string, int>;

class StudentView {
 public:
  explicit StudentView(const StudentPage& page)
      : page_(page),
        mark_(page.mark),
        result_(page.reveals_hidden ? page.mark.result : without_hidden_details(page.mark.result)) {
    add_heading();
    add_criteria();
    for (const Finding& finding : result_.findings) add_finding(finding);
    for (const CaseResult& run : result_.cases) add_case(run);
    add_costs();
    for (const auto& [name, content] : page.sources) add_file(name, content);
  }

  const PageView& view() const { return view_; }

 private:
  void add_heading() {
    const std::string standing(name_of(mark_.standing));
    view_.texts = {{"task", page_.title.empty() ? result_.task : page_.title},
                   {"student", mark_.student == nullptr      ? ""
                               : mark_.student->name.empty() ? mark_.student->handle
                                                             : mark_.student->name},
                   {"standing", standing},
                   {"is_" + standing, flag(true)},
                   {"score", mark_.has_score() ? short_number(result_.score) : ""},
                   {"max", short_number(result_.max)},
                   {"bonus", result_.bonus > 0 ? short_number(result_.bonus) : ""},
                   {"unassessed", result_.pending > 0 ? short_number(result_.pending) : ""},
                   {"graded_at", mark_.graded_at},
                   {"toolkit", result_.provenance.toolkit}};
    for (const auto& [label, fact] : facts_of(mark_, page_.policy))
      view_.add("facts", {{"label", label}, {"fact", fact}});
    for (const std::string& comment : mark_.comments) view_.add("comments", {{"comment", comment}});
    for (const MarkStep& step :
         mark_.steps.size() > 1 || mark_.is_set_by_hand ? mark_.steps : std::vector<MarkStep>()) {
      const bool is_first = !view_.lists.contains("steps");
      view_.add("steps", {{"what", step.what},
                          {"points", is_first ? short_number(step.points) : signed_points(step.points)}});
    }
  }

  void add_criteria() {
    for (const CriterionResult& criterion : result_.criteria) {
      view_.add("criteria", {{"id", criterion.id},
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

  std::string anchor_of(const std::string& file, int line) const {
    const auto source = page_.sources.find(file);
    return source == page_.sources.end() || line <= 0
               ? ""
               : fmt::format("f{}-{}", std::distance(page_.sources.begin(), source), line);
  }

  void add_finding(const Finding& finding) {
    std::vector<std::string> where;
    if (!finding.case_name.empty()) where.push_back("case " + finding.case_name);
    if (!finding.block.empty()) where.push_back(fmt::format("block ({})", fmt::join(finding.block, ",")));
    if (!finding.thread.empty()) where.push_back(fmt::format("thread ({})", fmt::join(finding.thread, ",")));
    const std::map<std::string, std::string> shown = {
        {"kind", std::string(name_of(finding.kind))},
        {"severity", std::string(name_of(finding.severity))},
        {"message", finding.message},
        {"hint", std::string(trim(finding.hint))},
        {"anchor", anchor_of(finding.file, finding.line)},
        {"place", finding.line > 0 ? fmt::format("{}:{}", finding.file, finding.line) : ""},
        {"where", fmt::format("{}", fmt::join(where, ", "))}};
    view_.add("findings", shown);
    notes_[{finding.file, finding.line}].push_back({shown});
    for (const Place& related : finding.related) {
      notes_[{related.file, related.line}].push_back(
          {{{"kind", shown.at("kind")}, {"severity", "note"}, {"message", related.note}}});
    }
  }

  bool may_show(const CaseResult& run) const { return !run.hidden || page_.reveals_hidden; }

  void add_case(const CaseResult& run) {
    std::vector<std::string> sizes;
    for (const auto& [name, value] : run.sizes)
      sizes.push_back(fmt::format("{}\u00a0=\u00a0{}", name, value));
    PageView& row = view_.add("cases", {{"name", run.name},
                                        {"status", std::string(name_of(run.status))},
                                        {"is_hidden", flag(run.hidden)},
                                        {"sizes", fmt::format("{}", fmt::join(sizes, ", "))},
                                        {"printed", run.status == Verdict::failed ? run.printed : ""}});
    if (const auto time = std::ranges::find(result_.times, run.name, &TimeResult::case_name);
        time != result_.times.end()) {
      row.texts["time"] = fmt::format("{}{:.2f} times the reference's time on the {}{}",
                                      time->ms > 0 ? fmt::format("{:.3f} ms, ", time->ms) : "", time->ratio,
                                      result_.provenance.gpu, yardsticks_of(*time));
    }
    const auto& runs = run.backend == "gpu" ? page_.evidence.on_gpu : page_.evidence.simulated;
    if (!may_show(run) || !runs.contains(run.name)) return;
    for (const MismatchMap& map : runs.at(run.name).mismatches) {
      PageView figure = mismatch_figure(map);
      figure.texts["name"] = run.name;
      view_.lists["pictures"].push_back(std::move(figure));
    }
  }

  // On the largest case that may be shown and that ran to its end.
  void add_costs() {
    const CaseRun* chosen = nullptr;
    for (const CaseResult& shown : result_.cases) {
      const auto run = page_.evidence.simulated.find(shown.name);
      if (!may_show(shown) || run == page_.evidence.simulated.end() || !run->second.completed) continue;
      if (chosen != nullptr &&
          run->second.profile.totals[Counter::instructions] <= chosen->profile.totals[Counter::instructions])
        continue;
      chosen = &run->second;
      view_.texts["cost_case"] = shown.name;
    }
    if (chosen == nullptr) return;
    view_.lists["lanes"] = timeline_lanes(chosen->profile.timeline);
    if (chosen->reference_counters != Counters())
      view_.lists["costs"] = cost_rows(chosen->profile.totals, chosen->reference_counters);
    for (const KernelProfile& kernel : chosen->profile.kernels) {
      for (const LineProfile& line : kernel.lines) costs_[{line.file, line.line}].merge(line.counters);
    }
    for (const auto& cost : costs_)
      most_instructions_ = std::max(most_instructions_, cost.second[Counter::instructions]);
  }

  void add_file(const std::string& name, const std::string& content) {
    constexpr int most_plain_lines = 3000;
    constexpr std::size_t longest_line = 2000;
    PageView& file = view_.add("files", {{"file", name}});
    std::vector<std::string> lines = split(decode_saved_text(content).text, '\n');
    if (!lines.empty() && lines.back().empty()) lines.pop_back();
    if (lines.size() > most_plain_lines) file.texts["is_cut"] = flag(true);
    for (int number = 1; number <= std::ssize(lines); ++number) {
      const auto notes = notes_.find({name, number});
      if (number > most_plain_lines && notes == notes_.end()) continue;
      const std::string_view code = line_of(lines[number - 1], 1);
      PageView& line = file.add("lines", {{"anchor", anchor_of(name, number)},
                                          {"number", std::to_string(number)},
                                          {"code", std::string(code.substr(0, longest_line)) +
                                                       (code.size() > longest_line ? "..." : "")}});
      if (const auto cost = costs_.find({name, number}); cost != costs_.end()) {
        line.texts["cost"] = cost_of_line(cost->second);
        line.texts["heat"] = percent(cost->second[Counter::instructions], most_instructions_);
      }
      if (notes == notes_.end()) continue;
      // The severities' names sort "error" first.
      line.texts["flagged"] = std::ranges::min(notes->second, {}, [](const PageView& note) {
                                return note.texts.at("severity");
                              }).texts.at("severity");
      line.lists["notes"] = notes->second;
    }
  }

  const StudentPage& page_;
  const Mark& mark_;
  Result result_;
  PageView view_;
  std::map<Line, std::vector<PageView>> notes_;
  std::map<Line, Counters> costs_;
  double most_instructions_ = 0;
};

}  // namespace

std::string render_student_page(const StudentPage& page) {
  return render_page(Template::student, StudentView(page).view());
}

std::string render_check_page(const Task& task, const Result& result, const Sources& sources,
                              const Evidence& evidence) {
  return render_student_page({task.title,
                              {.standing = static_cast<Standing>(result.status), .result = result},
                              {},
                              sources,
                              evidence});
}

}  // namespace warpgrade
