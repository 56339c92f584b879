#include "judge/scoring/criteria.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "judge/causes/folding.hpp"
#include "judge/causes/search.hpp"
#include "judge/scoring/rule_message.hpp"
#include "judge/scoring/speed.hpp"
#include "judge/stored_evidence.hpp"
#include "system/text/strings.hpp"
#include "task/load.hpp"

namespace warpgrade {
namespace {

const CaseRun* run_in(const std::map<std::string, CaseRun>& runs, const std::string& name) {
  const auto found = runs.find(name);
  return found == runs.end() ? nullptr : &found->second;
}

// Of what stands in the way of overlap, work in the default stream is the likeliest, and then the longest.
const TimelineEntry* entry_to_blame(const Profile& profile, bool about_time) {
  const auto weight = [&](const TimelineEntry& entry) {
    const bool is_launch = std::ranges::count(profile.kernels, entry.name, &KernelProfile::name) > 0;
    return std::pair(about_time ? entry.stream == 0 : is_launch, entry.end - entry.start);
  };
  return profile.timeline.empty() ? nullptr : &*std::ranges::max_element(profile.timeline, {}, weight);
}

// At the line that counts most of what the condition's left side names or, failing that, at an operation.
void place_at_cause(const Formula& condition, const Profile& profile, Finding& finding) {
  const std::string left_side = condition.text().substr(0, condition.text().find_first_of("<>=!"));
  std::vector<Counter> counters;
  for (const std::string& name : condition.names()) {
    if (const auto counter = counter_named(name); counter && contains(left_side, name))
      counters.push_back(*counter);
  }
  double most = 0;
  for (const KernelProfile& kernel : profile.kernels) {
    for (const LineProfile& line : kernel.lines) {
      double sum = 0;
      for (const Counter counter : counters) sum += line.counters[counter];
      if (sum <= most) continue;
      most = sum;
      finding.file = line.file;
      finding.line = line.line;
      finding.kernel = kernel.name;
    }
  }
  const bool about_time =
      std::ranges::any_of(counters, [](Counter counter) { return counter >= Counter::bytes_to_device; });
  if (const TimelineEntry* entry = entry_to_blame(profile, about_time); entry != nullptr && most == 0) {
    finding.file = entry->file;
    finding.line = entry->line;
  }
}

bool leaves_work_out(const Formula& condition, const Profile& profile) {
  return std::ranges::any_of(condition.names(), [&](const std::string& name) {
    const std::optional<Counter> counter = counter_named(name);
    return counter && profile.totals[*counter] != profile.counters_for_rules()[*counter];
  });
}

class Judge {
 public:
  Judge(const Task& task, const Evidence& evidence, const Criterion& criterion)
      : task_(task), evidence_(evidence), criterion_(criterion) {}

  Judgement operator()(const CorrectTest& test) const {
    Judgement judgement;
    std::vector<std::string> wrong;
    std::vector<std::string> forgiven;
    const double share = 1.0 / static_cast<double>(test.cases.size());
    for (const std::string& name : test.cases) {
      const Verdict verdict = verdict_on_case(evidence_, name);
      if (verdict == Verdict::passed) judgement.earned += share;
      if (verdict == Verdict::failed)
        (is_forgiven(task_, evidence_, name) ? forgiven : wrong).push_back(name);
      if (verdict == Verdict::review) judgement.review += share;
      if (verdict == Verdict::pending) judgement.pending += share;
      if (verdict == Verdict::pending) judgement.awaited.insert(name);
      if (verdict == Verdict::pending) judgement.reason = why_pending(name, "needs a GPU");
    }
    if (judgement.review > 0) judgement.reason = unjudged_reason;
    const double forgiven_share = share * static_cast<double>(forgiven.size());
    judgement.lost_to_slip = forgiven_share * task_.partial_credit_share;
    judgement.earned += forgiven_share - judgement.lost_to_slip;
    if (!wrong.empty() || !forgiven.empty()) judgement.reason = why_not_right(wrong, forgiven);
    return judgement;
  }

  Judgement operator()(const CleanTest& test) const {
    std::set<std::string_view> faults;
    std::vector<const Finding*> errors;
    Judgement judgement{.earned = 1};
    for (const std::string& name : test.cases) {
      const CaseRun* run = run_in(evidence_.simulated, name);
      if (run == nullptr || run->outcome == Outcome::unjudged) judgement = not_simulated(run, name);
      if (run == nullptr) continue;
      // Even if it is otherwise only a warning.
      if (is_forgiven(task_, evidence_, name)) faults.insert(name_of(evidence_.cause->fix.fault));
      for (const Finding& finding : run->findings) {
        const FindingGroup group = group_of(finding.kind);
        const bool is_fault = group != FindingGroup::result && group != FindingGroup::grader;
        if (is_fault && as_task_sees(task_, finding).severity == Severity::error) errors.push_back(&finding);
      }
    }
    for (const Finding* error : errors) faults.insert(name_of(kind_of_cause(*error, errors)));
    if (judgement.pending > 0 && task_.kit) judgement.reason = "no error so far; " + judgement.reason;
    return faults.empty() ? judgement : Judgement{.reason = fmt::format("{}", fmt::join(faults, ", "))};
  }

  Judgement operator()(const RuleTest& test) const {
    if (const std::optional<Counter> unknown = uncounted_in(test, evidence_))
      return {.pending = 1, .reason = fmt::format("needs {}, which a regrade will count", name_of(*unknown))};
    Judgement first_failure;
    for (const std::string& name : test.cases) {
      const CaseRun* run = run_for_rules(name);
      const Case& test_case = *find_case(task_, name);
      // A second chance that cannot be judged leaves the first verdict standing.
      if (run == nullptr || (run->outcome == Outcome::unjudged &&
                             !(test_case.fallback && has_kind(run->findings, FindingKind::unsupported)))) {
        Judgement open = not_simulated(run, name);
        if (test_case.withheld) open.findings = std::move(first_failure.findings);
        return open;
      }
      Judgement judgement = apply_rule(test, test_case, *run);
      if (judgement.earned == 1) return judgement;
      if (first_failure.reason.empty()) first_failure = std::move(judgement);
    }
    return first_failure;
  }

  Judgement operator()(const SpeedTest& test) const {
    const CaseRun* run = run_in(evidence_.on_gpu, test.case_name);
    if (const CaseEstimate* estimate = estimate_for(evidence_, test); run == nullptr && estimate != nullptr)
      return judge_estimate(criterion_, test, *estimate);
    if (run == nullptr)
      return {.pending = 1,
              .reason = why_pending(test.case_name,
                                    task_.gpu.empty() ? "needs a GPU" : "needs this GPU: " + task_.gpu),
              .awaited = {test.case_name}};
    if (run->outcome == Outcome::unjudged) return {.review = 1, .reason = unjudged_reason};
    return judge_timed_run(criterion_, test, *run);
  }

  Judgement operator()(const ManualTest& /*test*/) const {
    return {.pending = 1, .reason = "staff mark this"};
  }

 private:
  static constexpr const char* unjudged_reason = "the grader could not judge it";

  // The error's own kind, unless it is the effect of another fault.
  FindingKind kind_of_cause(const Finding& error, const std::vector<const Finding*>& errors) const {
    if (evidence_.cause && vanishes(error, *evidence_.cause)) return evidence_.cause->fix.fault;
    const bool follows = std::ranges::any_of(
        errors, [&](const Finding* stray) { return follows_from_stray_access(*stray, error); });
    return follows ? FindingKind::out_of_bounds : error.kind;
  }

  bool is_computed_on_host(const std::string& name) const {
    return has_kind(deciding_run(evidence_, name)->findings, FindingKind::not_on_device);
  }

  std::string why_not_right(const std::vector<std::string>& failed,
                            const std::vector<std::string>& forgiven) const {
    std::vector<std::string> wrong;
    std::vector<std::string> on_host;
    for (const std::string& name : failed) (is_computed_on_host(name) ? on_host : wrong).push_back(name);
    std::vector<std::string> parts;
    if (!wrong.empty()) parts.push_back(fmt::format("wrong on {}", fmt::join(wrong, ", ")));
    if (!on_host.empty()) parts.push_back(fmt::format("the CPU computes {}", fmt::join(on_host, ", ")));
    if (!forgiven.empty()) {
      parts.push_back(
          fmt::format("{:.0f}% off {} that one slip spoils", 100 * task_.partial_credit_share,
                      forgiven.size() == 1 ? "case " + forgiven.front() : count_of(forgiven.size(), "case")));
    }
    return fmt::format("{}", fmt::join(parts, "; "));
  }

  // With partial credit a rule sees what the fixed program does, which the slip may have cut short or
  // distorted.
  const CaseRun* run_for_rules(const std::string& name) const {
    const CaseRun* forgiven =
        task_.partial_credit && evidence_.cause ? run_in(evidence_.cause->runs, name) : nullptr;
    return forgiven != nullptr ? forgiven : run_in(evidence_.simulated, name);
  }

  std::string why_pending(const std::string& name, const std::string& usual) const {
    const Case& test_case = *find_case(task_, name);
    if (test_case.timed && (task_.kit || test_case.withheld)) return "staff run this on a GPU";
    if (!test_case.withheld) return usual;
    return test_case.hidden ? "staff also run hidden cases" : "staff also try it on a larger case";
  }

  Judgement not_simulated(const CaseRun* run, const std::string& name) const {
    if (run != nullptr) return {.review = 1, .reason = unjudged_reason};
    return {.pending = 1, .reason = why_pending(name, "needs the simulator"), .awaited = {name}};
  }

  Judgement apply_rule(const RuleTest& test, const Case& test_case, const CaseRun& run) const {
    if (!run.completed)
      return {.reason = fmt::format("measured on {}, which does not run to its end", test_case.name)};
    const Variables variables = rule_variables(test_case, run);
    for (const Formula& condition : test.conditions) {
      if (condition.evaluate(variables) != 0) continue;
      Finding finding{test.kind, unmet_rule_message(criterion_.id, condition, variables), criterion_.hint};
      if (leaves_work_out(condition, run.profile))
        finding.message += "; only work that carries the input to the answer is counted";
      finding.case_name = test_case.name;
      place_at_cause(condition, run.profile, finding);
      return {.reason = "rule not met on " + test_case.name, .findings = {finding}};
    }
    return {.earned = 1};
  }

  const Task& task_;
  const Evidence& evidence_;
  const Criterion& criterion_;
};

}  // namespace

Variables rule_variables(const Case& test_case, const CaseRun& run) {
  Variables variables = test_case.sizes;
  for (const Counter counter : all_counters) {
    variables[std::string(name_of(counter))] = run.profile.counters_for_rules()[counter];
    variables[fmt::format("{}{}", reference_prefix, name_of(counter))] = run.reference_counters[counter];
  }
  return variables;
}

const CaseRun* deciding_run(const Evidence& evidence, const std::string& case_name) {
  const CaseRun* simulated = run_in(evidence.simulated, case_name);
  const CaseRun* on_gpu = run_in(evidence.on_gpu, case_name);
  return on_gpu == nullptr || (simulated != nullptr && simulated->outcome != Outcome::unjudged) ? simulated
                                                                                                : on_gpu;
}

Verdict verdict_on_case(const Evidence& evidence, const std::string& case_name) {
  const CaseRun* run = deciding_run(evidence, case_name);
  if (run == nullptr) return Verdict::pending;
  if (run->outcome == Outcome::unjudged) return Verdict::review;
  return run->outcome == Outcome::right ? Verdict::passed : Verdict::failed;
}

bool is_forgiven(const Task& task, const Evidence& evidence, const std::string& case_name) {
  return task.partial_credit && is_explained(evidence, case_name);
}

Finding as_task_sees(const Task& task, Finding finding) {
  // What a checker has itself judged harmless stays so.
  const auto changed = task.severities.find(finding.kind);
  if (changed != task.severities.end() && finding.severity == default_severity(finding.kind))
    finding.severity = changed->second;
  return finding;
}

Judgement judge_criterion(const Task& task, const Evidence& evidence, const Criterion& criterion) {
  return std::visit(Judge(task, evidence, criterion), criterion.test);
}

}  // namespace warpgrade
