#include "output/pages/student_page.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "judge/scoring/redaction.hpp"
#include "output/pages/costs.hpp"
#include "output/pages/estimate_figure.hpp"
#include "output/pages/finding_cards.hpp"
#include "output/pages/mark_summary.hpp"
#include "output/pages/mismatch_figure.hpp"
#include "output/pages/timeline_figure.hpp"
#include "output/terminal/estimates.hpp"
#include "output/terminal/results.hpp"

namespace warpgrade {
namespace {

struct SimulatedCase {
  std::string name;
  const CaseRun* run = nullptr;
};

// Where the course's own copy of a file was built, findings in that file are not about the student's copy.
Sources sources_that_were_built(Sources sources, const Result& result) {
  for (const Finding& finding : result.findings) {
    if (finding.kind == FindingKind::replaced_file) sources.erase(finding.file);
  }
  return sources;
}

class StudentView {
 public:
  explicit StudentView(const StudentPage& page)
      : page_(page),
        result_(page.reveals_hidden ? page.mark.result : without_hidden_details(page.mark.result)),
        listing_(sources_that_were_built(page.sources, result_)),
        view_(mark_summary(page.mark, page.policy)) {
    view_.texts["task"] = page.title.empty() ? result_.task : page.title;
    view_.lists["findings"] = finding_cards(result_.findings, listing_);
    for (const CaseResult& shown : result_.cases) {
      add_case(shown);
      add_mismatches(shown);
    }
    const std::vector<SimulatedCase> cases = most_relevant_first();
    add_timeline(cases);
    add_costs(cases);
    add_estimates();
    view_.lists["files"] = listing_.files();
    apply_aliases(view_, page.file_aliases);
  }

  const PageView& view() const { return view_; }

 private:
  bool may_show(const CaseResult& shown) const { return !shown.hidden || page_.reveals_hidden; }

  std::string time_of(const CaseResult& shown) const {
    const auto time = std::ranges::find(result_.times, shown.name, &TimeResult::case_name);
    if (time == result_.times.end()) return "";
    return fmt::format("{}{:.2f} times the reference's time on the {}{}",
                       time->ms > 0 ? fmt::format("{:.3f} ms, ", time->ms) : "", time->ratio,
                       result_.provenance.gpu, yardsticks_of(*time));
  }

  void add_case(const CaseResult& shown) {
    std::vector<std::string> sizes;
    sizes.reserve(shown.sizes.size());
    for (const auto& [name, value] : shown.sizes)
      sizes.push_back(fmt::format("{}\u00a0=\u00a0{}", name, value));
    const auto cause = std::ranges::find_if(result_.findings, [&](const Finding& finding) {
      return std::ranges::count(finding.explains, shown.name) > 0;
    });
    view_.add("cases", {{"name", shown.name},
                        {"status", std::string(name_of(shown.status))},
                        {"is_hidden", flag(shown.hidden)},
                        {"sizes", fmt::format("{}", fmt::join(sizes, ", "))},
                        {"time", time_of(shown)},
                        {"cause", cause == result_.findings.end() ? "" : std::string(name_of(cause->kind))},
                        {"printed", shown.status == Verdict::failed ? shown.printed : ""}});
  }

  void add_mismatches(const CaseResult& shown) {
    const auto& runs = shown.backend == "gpu" ? page_.evidence.on_gpu : page_.evidence.simulated;
    const auto run = runs.find(shown.name);
    if (!may_show(shown) || run == runs.end()) return;
    for (const MismatchMap& map : run->second.mismatches)
      view_.lists["mismatches"].push_back(mismatch_figure(map, shown.name));
  }

  // The simulated cases that may be shown. Those that findings name come first, in the findings' order, so
  // that a picture is of the case that the reader has just read about. Failed ones follow, and then the
  // largest.
  std::vector<SimulatedCase> most_relevant_first() const {
    std::vector<SimulatedCase> cases;
    for (const CaseResult& shown : result_.cases) {
      const auto run = page_.evidence.simulated.find(shown.name);
      if (may_show(shown) && run != page_.evidence.simulated.end())
        cases.push_back({shown.name, &run->second});
    }
    std::ranges::stable_sort(cases, {}, [&](const SimulatedCase& one) {
      const auto finding = std::ranges::find(result_.findings, one.name, &Finding::case_name);
      return std::tuple(finding - result_.findings.begin(), one.run->outcome == Outcome::right,
                        -one.run->profile.totals[Counter::instructions]);
    });
    return cases;
  }

  void add_timeline(const std::vector<SimulatedCase>& cases) {
    const auto has_streams = [](const SimulatedCase& one) { return is_about_streams(*one.run); };
    if (std::ranges::none_of(cases, has_streams)) return;
    // The case that failed is drawn even if it is too small to need a second stream.
    const auto drawn = std::ranges::find_if(
        cases, [](const SimulatedCase& one) { return !one.run->profile.timeline.empty(); });
    view_.lists["timeline"] = {timeline_figure(drawn->run->profile, drawn->name, listing_)};
  }

  // Costs are those of the case on which a rule failed, or else of the largest. Only a run that reached its
  // end has counted all of its work.
  void add_costs(std::vector<SimulatedCase> cases) {
    std::erase_if(cases, [](const SimulatedCase& one) { return !one.run->completed; });
    if (cases.empty()) return;
    const SimulatedCase chosen = std::ranges::max(cases, {}, [&](const SimulatedCase& one) {
      const bool fails_rule = std::ranges::any_of(result_.findings, [&](const Finding& finding) {
        return finding.case_name == one.name &&
               (finding.kind == FindingKind::rule || finding.kind == FindingKind::slow);
      });
      return std::pair(fails_rule, one.run->profile.totals[Counter::instructions]);
    });
    view_.texts["cost_case"] = chosen.name;
    if (chosen.run->reference_counters != Counters())
      view_.lists["costs"] = cost_rows(chosen.run->profile.totals, chosen.run->reference_counters);
    listing_.add_costs(chosen.run->profile);
  }

  // The lines get the times of the longest estimate.
  void add_estimates() {
    if (result_.estimates.empty()) return;
    for (const CaseEstimate& estimate : result_.estimates)
      view_.lists["estimates"].push_back(estimate_figure(estimate, listing_));
    if (std::ranges::count(result_.cases, Verdict::failed, &CaseResult::status) > 0)
      view_.lists["estimates"].back().add("doubts", {{"doubt", estimate_of_wrong_code}});
    const auto longest =
        std::ranges::max_element(result_.estimates, {}, [](const CaseEstimate& one) { return one.own.ms; });
    if (longest->own.kernels.empty()) return;
    listing_.add_times(longest->own);
    view_.texts["time_case"] = longest->case_name;
  }

  const StudentPage& page_;
  Result result_;
  SourceListing listing_;
  PageView view_;
};

}  // namespace

std::string render_student_page(const StudentPage& page) {
  return render_page(PageTemplate::student, StudentView(page).view());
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
