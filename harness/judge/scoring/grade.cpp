#include "judge/scoring/grade.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "evidence/notebook_cells.hpp"
#include "judge/causes/folding.hpp"
#include "judge/scoring/criteria.hpp"

namespace warpgrade {
namespace {

double to_hundredths(double points) {
  return std::round(points * 100) / 100;
}

Verdict verdict_of(const Judgement& judgement) {
  constexpr double nearly_all = 1 - 1e-9;
  if (judgement.review > 0) return Verdict::review;
  if (judgement.pending > 0) return Verdict::pending;
  if (judgement.earned > nearly_all) return Verdict::passed;
  return judgement.earned > 0 ? Verdict::partial : Verdict::failed;
}

class Grader {
 public:
  Grader(const Task& task, const Evidence& evidence)
      : task_(task), evidence_(evidence), result_{.task = task.name, .provenance = evidence.provenance} {
    result_.estimates = evidence.estimates;
    collect_findings();
    for (const Case& test_case : task.cases) add_case(test_case);
    for (const Criterion& criterion : task.rubric) add_criterion(criterion);
    result_.findings = fold_findings(std::move(result_.findings), task, evidence);
    // A thread that strays often races as well, so its access comes before the other errors.
    std::ranges::stable_sort(result_.findings, {}, [](const Finding& finding) {
      return std::tuple(finding.explanation.empty(), finding.severity,
                        group_of(finding.kind) == FindingGroup::result,
                        finding.kind != FindingKind::out_of_bounds);
    });
    for (double* total : {&result_.score, &result_.max, &result_.pending, &result_.bonus})
      *total = to_hundredths(*total);
    if (result_.pending > 0) result_.status = Status::pending;
    if (needs_review_ || evidence.answer_source == AnswerSource::doubtful ||
        has_grader_fault(evidence.findings))
      result_.status = Status::review;
    if (result_.status == Status::review) result_.review_cause = review_cause();
  }

  Result& result() { return result_; }
  const std::set<std::string>& awaited() const { return awaited_; }

 private:
  ReviewCause review_cause() const {
    const auto is_implausible = [](const auto& run) {
      return run.second.timing && run.second.timing->status == TimingStatus::implausible;
    };
    if (has_kind(result_.findings, FindingKind::grader_fault)) return ReviewCause::grader_fault;
    if (std::ranges::any_of(evidence_.on_gpu, is_implausible)) return ReviewCause::implausible_time;
    if (evidence_.answer_source == AnswerSource::doubtful) return ReviewCause::doubtful_answer_source;
    return has_kind(result_.findings, FindingKind::unsupported) ? ReviewCause::unsupported
                                                                : ReviewCause::undecided_criterion;
  }

  void collect_findings() {
    const auto add = [&](const std::vector<Finding>& findings) {
      for (const Finding& finding : findings) result_.findings.push_back(as_task_sees(task_, finding));
    };
    add(evidence_.findings);
    for (const Case& test_case : task_.cases) {
      const CaseRun* deciding = deciding_run(evidence_, test_case.name);
      if (deciding == nullptr ||
          (test_case.fallback && !has_kind(deciding->findings, FindingKind::grader_fault)))
        continue;
      const auto simulated = evidence_.simulated.find(test_case.name);
      if (simulated != evidence_.simulated.end() && &simulated->second != deciding)
        add(simulated->second.findings);
      add(deciding->findings);
    }
  }

  void add_case(const Case& test_case) {
    const CaseRun* run = deciding_run(evidence_, test_case.name);
    if (!evidence_.built || (test_case.fallback && run == nullptr)) return;
    CaseResult shown{test_case.name, verdict_on_case(evidence_, test_case.name), test_case.hidden, "",
                     test_case.sizes};
    if (run != nullptr) {
      const auto on_gpu = evidence_.on_gpu.find(test_case.name);
      shown.backend = on_gpu != evidence_.on_gpu.end() && &on_gpu->second == run ? "gpu" : "sim";
      shown.printed = run->printed;
      shown.counters = run->profile.totals;
    }
    result_.cases.push_back(std::move(shown));
    if (run == nullptr || !run->timing) return;
    needs_review_ |= run->timing->status == TimingStatus::implausible;
    if (run->timing->status != TimingStatus::steady) return;
    TimeResult time{test_case.name, run->timing->milliseconds, run->timing->reference_milliseconds};
    time.ratio = time.ms / time.reference_ms;
    time.share_of_limit = run->timing->share_of_limit;
    time.speedup = run->timing->sequential_milliseconds / time.ms;
    if (task_.work) {
      time.rate = task_.work->amount.evaluate(test_case.sizes) / time.ms / 1e6;
      time.unit = task_.work->in_bytes ? "GB/s" : "GFLOP/s";
    }
    result_.times.push_back(std::move(time));
  }

  // What settles every criterion at once, if anything does.
  std::optional<Judgement> overall_judgement() const {
    if (has_kind(result_.findings, FindingKind::forbidden))
      return Judgement{.reason = "uses something forbidden"};
    if (evidence_.answer_source == AnswerSource::host)
      return Judgement{.reason = "not computed on the device"};
    if (evidence_.built) return std::nullopt;
    if (has_grader_fault(evidence_.findings))
      return Judgement{.review = 1, .reason = "the grader could not build it"};
    return Judgement{.reason = "does not build"};
  }

  // A forgiven slip stands in the way of nothing but speed, for which the answer must really be right.
  Verdict verdict_on_need(const Criterion& criterion, const std::string& name) const {
    const bool forgives = !std::holds_alternative<SpeedTest>(criterion.test);
    if (find_case(task_, name) != nullptr)
      return forgives && is_forgiven(task_, evidence_, name) ? Verdict::passed
                                                             : verdict_on_case(evidence_, name);
    return forgives ? verdicts_if_fixed_.at(name)
                    : std::ranges::find(result_.criteria, name, &CriterionResult::id)->status;
  }

  // Nothing has seen the answer to a timed case whose time is estimated, so the simulated cases speak for it.
  Verdict verdict_on_simulated_cases() const {
    Verdict worst = Verdict::passed;
    for (const Case& test_case : task_.cases) {
      if (test_case.timed || test_case.fallback) continue;
      const Verdict verdict = verdict_on_case(evidence_, test_case.name);
      if (verdict == Verdict::failed) return verdict;
      worst = std::max(worst, verdict);
    }
    return worst;
  }

  Judgement judge_with_needs(const Criterion& criterion) const {
    Judgement judgement = judge_criterion(task_, evidence_, criterion);
    const auto is_unseen = [&](const std::string& need) {
      const Case* named = find_case(task_, need);
      return judgement.time_kind == TimeKind::estimated && named != nullptr && named->timed &&
             !evidence_.on_gpu.contains(need);
    };
    const auto verdict_on = [&](const std::string& need) {
      return is_unseen(need) ? verdict_on_simulated_cases() : verdict_on_need(criterion, need);
    };
    for (const std::string& need : criterion.needs) {
      const Verdict verdict = verdict_on(need);
      if (verdict != Verdict::failed && verdict != Verdict::partial) continue;
      if (!is_unseen(need)) return {.reason = fmt::format("needs {}, which failed", need)};
      return {.reason = "an estimate counts only if every simulated case is right",
              .awaited = judgement.awaited};
    }
    for (const std::string& need : criterion.needs) {
      const Verdict verdict = verdict_on(need);
      if (verdict == Verdict::passed || verdict_of(judgement) == Verdict::failed) continue;
      (verdict == Verdict::review ? judgement.review : judgement.pending) +=
          std::exchange(judgement.earned, 0);
      if (judgement.reason.empty()) judgement.reason = fmt::format("needs {}, which is not judged yet", need);
      if (verdict == Verdict::pending) judgement.awaited.insert(need);
    }
    return judgement;
  }

  void add_criterion(const Criterion& criterion) {
    const std::optional<Judgement> overall = overall_judgement();
    const Judgement judgement = overall ? *overall : judge_with_needs(criterion);
    const CriterionResult scored{criterion.id,
                                 criterion.title,
                                 verdict_of(judgement),
                                 to_hundredths(judgement.earned * criterion.points),
                                 criterion.points,
                                 to_hundredths((judgement.pending + judgement.review) * criterion.points),
                                 criterion.bonus,
                                 judgement.reason,
                                 std::holds_alternative<ManualTest>(criterion.test),
                                 judgement.time_kind};
    result_.criteria.push_back(scored);
    verdicts_if_fixed_[criterion.id] =
        verdict_of({judgement.earned + judgement.lost_to_slip, judgement.pending, judgement.review});
    awaited_.insert(judgement.awaited.begin(), judgement.awaited.end());
    for (Finding finding : judgement.findings) {
      // Missing extra credit is no fault.
      if (criterion.bonus) {
        finding.severity = Severity::note;
        finding.message = "for extra credit, " + finding.message;
      }
      result_.findings.push_back(std::move(finding));
    }
    if (criterion.bonus) {
      result_.bonus += scored.points;
      return;
    }
    result_.score += scored.points;
    result_.max += scored.max;
    result_.pending += scored.pending;
    needs_review_ |= scored.status == Verdict::review;
  }

  const Task& task_;
  const Evidence& evidence_;
  Result result_;
  std::set<std::string> awaited_;
  std::map<std::string, Verdict> verdicts_if_fixed_;  // by criterion
  bool needs_review_ = false;
};

}  // namespace

Result grade(const Task& task, const Evidence& evidence) {
  Result result = std::move(Grader(task, evidence).result());
  place_in_notebooks(result.findings, evidence.notebook_cells);
  return result;
}

std::vector<const Case*> cases_awaited(const Task& task, const Evidence& evidence) {
  const Grader grader(task, evidence);
  std::vector<const Case*> cases;
  for (const Case& test_case : task.cases) {
    if (!test_case.withheld && grader.awaited().contains(test_case.name)) cases.push_back(&test_case);
  }
  return cases;
}

}  // namespace warpgrade
