#include "judge/assessor.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "evidence/notebook_cells.hpp"
#include "evidence/revision.hpp"
#include "judge/answers/answer_source.hpp"
#include "judge/causes/experiments.hpp"
#include "judge/compile/course_project.hpp"
#include "judge/compile/legacy.hpp"
#include "judge/estimate/workload_estimate.hpp"
#include "judge/scoring/criteria.hpp"
#include "judge/scoring/grade.hpp"
#include "judge/scoring/speed.hpp"
#include "judge/stored_evidence.hpp"
#include "system/errors.hpp"
#include "system/locations.hpp"
#include "system/text/encoding.hpp"

namespace warpgrade {
namespace {

using Cases = std::vector<const Case*>;

// A call is judged from the symbols that the entry can reach, however the source spells it.
std::vector<Finding> find_forbidden(const Task& task, const Build& build, const Sources& sources) {
  std::vector<Finding> findings;
  for (const std::string& name : task.forbidden) {
    const auto used = std::ranges::find_if(build.imports, [&](const std::string& symbol) {
      return (library_of(symbol) == name || symbol == name || symbol == name + "_v2") &&
             std::ranges::count(build.course_imports, symbol) == 0;
    });
    if (used == build.imports.end()) continue;
    Finding finding{
        FindingKind::forbidden,
        fmt::format("this task does not allow {}, and the submission calls {}", name, printable_line(*used)),
        "Do without it."};
    place_at_first({used->substr(0, used->find("_v2")) + "("}, sources, finding);
    findings.push_back(std::move(finding));
  }
  return findings;
}

// What the grader failed at is tried again.
void forget_own_faults(Evidence& evidence) {
  for (auto* runs : {&evidence.simulated, &evidence.on_gpu}) {
    std::erase_if(
        *runs, [](const auto& entry) { return has_kind(entry.second.findings, FindingKind::grader_fault); });
  }
  std::erase_if(evidence.findings,
                [](const Finding& finding) { return finding.kind == FindingKind::grader_fault; });
}

}  // namespace

class Assessor::Assessment {
 public:
  Assessment(Assessor& assessor, const Sources& sources, Evidence& evidence, unsigned threads)
      : assessor_(assessor),
        task_(assessor.task_),
        sources_(sources),
        evidence_(evidence),
        threads_(threads) {}

  void run(bool is_new) {
    if (is_new) {
      evidence_.findings = build().findings;
      evidence_.built = build().succeeded;
      for (Finding& finding : find_forbidden(task_, build(), sources_))
        evidence_.findings.push_back(std::move(finding));
    }
    if (!evidence_.built || has_kind(evidence_.findings, FindingKind::forbidden)) return;
    if (assessor_.choice_ != BackendChoice::gpu) use_simulator();
    if (assessor_.gpu_) use_gpu();
    if (assessor_.choice_ != BackendChoice::gpu) use_estimator();
  }

 private:
  const Build& build() {
    if (!build_) {
      assessor_.start_reference();
      build_ = assessor_.build(sources_);
    }
    if (evidence_.built && !build_->succeeded)
      throw GraderFault("it was built before, but does not build with this machine's toolkit");
    return *build_;
  }

  template <typename Wanted>
  Cases cases_where(Wanted wanted) const {
    Cases cases;
    for (const Case& test_case : task_.cases) {
      if (!test_case.withheld && wanted(test_case)) cases.push_back(&test_case);
    }
    return cases;
  }

  bool is_awaited(const Case& test_case) const {
    return std::ranges::count(cases_awaited(task_, evidence_), &test_case) > 0;
  }

  void run_on(Backend& backend, const Cases& cases) {
    if (!cases.empty()) backend.run(cases, {build(), sources_, threads_}, evidence_);
  }

  AnswerSourceContext on_simulator() {
    return {assessor_.backend_context_, assessor_.simulator_, {build(), sources_, threads_}};
  }

  CauseExperiments experiments() {
    return experiments_on(on_simulator(),
                          [this](const Sources& changed) { return assessor_.build(changed); });
  }

  void use_simulator() {
    const Cases missing = cases_where(
        [&](const Case& c) { return !c.timed && !c.fallback && !evidence_.simulated.contains(c.name); });
    run_on(assessor_.simulator_, missing);
    if (!task_.device_case.empty() && evidence_.answer_source == AnswerSource::unchecked)
      judge_answer_source(on_simulator(), evidence_);
    if (evidence_.answer_source != AnswerSource::host && (!evidence_.cause_sought || !missing.empty())) {
      evidence_.cause = find_cause(task_, evidence_, experiments());
      evidence_.cause_sought = true;
    }
    while (true) {
      const Cases second_chances = cases_where([&](const Case& c) { return c.fallback && is_awaited(c); });
      if (second_chances.empty()) return;
      run_on(assessor_.simulator_, second_chances);
      if (!evidence_.cause) continue;
      for (const Case* test_case : second_chances)
        evidence_.cause->runs[test_case->name] = experiments().run(evidence_.cause->fix, *test_case);
    }
  }

  void use_gpu() {
    GpuBackend& gpu = *assessor_.gpu_;
    run_on(gpu, cases_where([&](const Case& c) {
             const Verdict verdict = verdict_on_case(evidence_, c.name);
             return !c.timed && !c.fallback && !evidence_.on_gpu.contains(c.name) &&
                    (verdict == Verdict::pending || verdict == Verdict::review);
           }));
    if (can_time(task_, gpu.card()))
      run_on(gpu, cases_where([&](const Case& c) { return c.timed && is_awaited(c); }));
  }

  void use_estimator() {
    for (const Criterion& criterion : task_.rubric) {
      const auto* speed = std::get_if<SpeedTest>(&criterion.test);
      if (speed == nullptr || speed->estimated_on.empty() || estimate_for(evidence_, *speed) != nullptr)
        continue;
      const Case& test_case = *find_case(task_, speed->case_name);
      if (is_awaited(test_case) && !evidence_.on_gpu.contains(test_case.name))
        evidence_.estimates.push_back(
            assessor_.estimator_.estimate(test_case, sources_, speed->estimated_on));
    }
  }

  Assessor& assessor_;
  const Task& task_;
  const Sources& sources_;
  Evidence& evidence_;
  unsigned threads_;
  std::optional<Build> build_;
};

Machine inspect_machine(Isolation isolation, std::vector<fs::path> secrets, bool wants_gpu) {
  secrets.insert(secrets.end(),
                 {environment_value("HOME"), cache_folder("builds").parent_path(), temporary_parent()});
  // The bundled tasks' references are installed where the system's own files are.
  for (const fs::path& prefix : {helper_folder() / "../..", fs::path("/usr"), fs::path("/usr/local")})
    secrets.push_back(prefix / "share/warpgrade");
  Machine machine{{isolation, std::move(secrets)}};
  machine.toolkit = find_toolkit(machine.confinement);
  if (wants_gpu) machine.gpu = find_cards(machine.confinement, machine.toolkit);
  return machine;
}

Assessor::Assessor(const Task& task, const Machine& machine, BackendChoice choice, bool will_estimate)
    : task_(task),
      machine_(machine),
      choice_(choice),
      will_estimate_(will_estimate),
      task_hash_(evidence_hash(task)),
      course_(project_of(task)),
      check_(task, machine.confinement),
      backend_context_{task, machine.confinement, machine.toolkit, check_,
                       [this]() -> const Build& { return reference(); }},
      simulator_(backend_context_),
      estimator_(backend_context_,
                 [this](const Sources& sources) { return build_for(sources, profiled_architecture); }) {
  for (const Criterion& criterion : task.rubric) {
    const auto* speed = std::get_if<SpeedTest>(&criterion.test);
    if (speed == nullptr || speed->estimated_on.empty()) continue;
    find_card_description(speed->estimated_on);
    will_estimate_ = true;
  }
  if (task.kit && choice == BackendChoice::gpu)
    throw InputError("a kit has no reference to run on a GPU; leave out --backend");
  const std::vector<Card> cards = cards_for(task, machine.gpu.all);
  if (choice != BackendChoice::simulator && !task.kit && !cards.empty())
    gpu_.emplace(backend_context_, cards);
}

std::string Assessor::gpu_obstacle() const {
  if (choice_ == BackendChoice::simulator || task_.kit) return "";
  if (task_.devices > 1)
    return choice_ == BackendChoice::gpu ? "a task with several devices runs on the simulator only" : "";
  const std::optional<Card>& card = machine_.gpu.card;
  if (!card) return choice_ == BackendChoice::gpu || machine_.gpu.has_driver ? machine_.gpu.obstacle : "";
  if (!gpu_)
    return fmt::format("the task needs compute capability {}.{}, which the {} lacks", task_.architecture / 10,
                       task_.architecture % 10, card->name);
  return can_time(task_, gpu_->card())
             ? ""
             : fmt::format("the task's times are for a GPU named {}, and this is the {}", task_.gpu,
                           gpu_->card().name);
}

Build Assessor::build(const Sources& sources) const {
  if (gpu_) return build_for(sources, gpu_->card().compiled_architecture);
  return build_for(sources, will_estimate_ ? profiled_architecture : 0);
}

Build Assessor::build_for(const Sources& sources, unsigned card_architecture) const {
  return build_submission(machine_.toolkit, machine_.confinement,
                          {sources,
                           task_.headers,
                           entry_to_build(task_),
                           {},
                           task_.architecture,
                           card_architecture,
                           task_.accepts_legacy,
                           course_});
}

// Otherwise every job would wait for it after its own compile. A failure shows again where it is needed.
void Assessor::start_reference() {
  if (task_.kit) return;
  std::call_once(reference_started_,
                 [this] { early_reference_ = std::async(std::launch::async, [this] { reference(); }); });
}

const Build& Assessor::reference() {
  const std::scoped_lock lock(reference_mutex_);
  if (!reference_) reference_ = build(task_.reference);
  if (reference_->succeeded) return *reference_;
  throw InputError(fmt::format("the reference of task '{}' does not build{}", task_.name,
                               list_findings(reference_->findings)));
}

Evidence Assessor::assess(const Sources& sources, std::optional<Evidence> earlier, unsigned threads) {
  if (earlier && !is_for_task(earlier->provenance, task_)) earlier.reset();
  const bool is_new =
      !earlier || is_stale(*earlier) || (!earlier->built && has_grader_fault(earlier->findings));
  Evidence evidence{{task_hash_, task_.seed, machine_.toolkit.description(), WARPGRADE_VERSION, "",
                     current_judge_revision}};
  if (!is_new) {
    evidence = std::move(*earlier);
  } else if (earlier) {
    keep_gpu_runs(*earlier, evidence);
  }
  evidence.notebook_cells = notebook_cells_in(sources);
  forget_own_faults(evidence);
  try {
    Assessment(*this, sources, evidence, threads).run(is_new);
  } catch (const InputError&) {
    throw;
  } catch (const std::exception& fault) {
    evidence.findings.push_back(
        {FindingKind::grader_fault, printable(fault.what()),
         "This is not the submission's fault. Run 'warpgrade doctor', then try again."});
  }
  return evidence;
}

}  // namespace warpgrade
