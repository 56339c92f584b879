#include "judge/backends/gpu/backend.hpp"

#include <algorithm>
#include <future>
#include <thread>

#include "judge/cases/compare.hpp"
#include "judge/cases/sequential.hpp"
#include "system/errors.hpp"
#include "system/parallel.hpp"
#include "task/program_input.hpp"

namespace warpgrade {
namespace {

// A submission's symbols do not show a library that it loads as it runs.
Confinement without_forbidden_libraries(Confinement confinement, const Task& task, const Toolkit& toolkit) {
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(toolkit.runtime_library.parent_path(), error)) {
    const std::string file = entry.path().filename();
    const auto names_it = [&](const std::string& name) {
      return library_of(name) == name && file.starts_with("lib" + name);
    };
    if (std::ranges::any_of(task.forbidden, names_it)) confinement.secrets.push_back(entry.path());
  }
  return confinement;
}

Mapping copy_of(std::string_view answer) {
  Mapping copy(answer.size());
  copy_in_parallel(copy.data(), answer.data(), answer.size());
  return copy;
}

}  // namespace

// One submission's use of one card.
class GpuBackend::Turn {
 public:
  Turn(GpuBackend& backend, Station& station, const Build& build)
      : backend_(backend), task_(backend.task_), station_(station), build_(build) {}

  CaseRun run(const Case& test_case) {
    try {
      if (task_.entry) return run_entry(test_case);
      const std::string_view expected = expected_for(test_case);
      return judge(task_, test_case, run_program(test_case, build_, backend_.student_confinement_), expected);
    } catch (const WorkerFailed& failure) {
      student_.reset();
      return judge(task_, test_case, {.findings = {failure.finding}, .process = failure.process}, "");
    } catch (const GraderFault& fault) {
      student_.reset();
      return judge(task_, test_case, {.findings = {{FindingKind::grader_fault, fault.what()}}}, "");
    }
  }

 private:
  const CaseInputs& inputs_of(const Case& test_case) const {
    return *backend_.cases_.at(test_case.name).inputs;
  }

  CallTimes call_reference(const Case& test_case, unsigned variant) {
    std::unique_ptr<GpuWorker>& reference = station_.reference;
    try {
      if (!reference) {
        reference = std::make_unique<GpuWorker>(backend_.confinement_, backend_.toolkit_, station_.card,
                                                task_, backend_.reference_build_());
      }
      reference->load(test_case);
      return reference->call(inputs_of(test_case), variant);
    } catch (const WorkerFailed& failure) {
      reference.reset();
      throw GraderFault("the task's reference fails: " + failure.finding.message);
    } catch (const GraderFault&) {
      reference.reset();
      throw;
    }
  }

  std::string_view expected_for(const Case& test_case) {
    CaseData& data = backend_.cases_.at(test_case.name);
    const std::scoped_lock lock(data.mutex);
    if (data.expected) return data.expected->text();
    if (task_.entry) {
      call_reference(test_case, 0);
      return data.expected.emplace(copy_of(station_.reference->answer())).text();
    }
    const Execution execution = run_program(test_case, backend_.reference_build_(), backend_.confinement_);
    require_reference_answer(task_, test_case, execution);
    return data.expected.emplace(copy_of(*execution.answer)).text();
  }

  // Before the submission is called, since its threads could slow the reference down.
  void time_reference_alone(const Case& test_case) {
    if (station_.quiet_seconds.contains(test_case.name)) return;
    const double first = call_reference(test_case, 0).claimed;
    station_.quiet_seconds[test_case.name] = std::min(first, call_reference(test_case, 0).claimed);
  }

  CaseRun judge_last_call(const Case& test_case, std::string_view expected) const {
    Execution execution;
    if (const auto failure = student_->ignored_failure()) execution.findings.push_back(*failure);
    // Copying a large answer takes as long as comparing it, and is needed only if it is wrong.
    if (execution.findings.empty() &&
        compare_answers(task_, test_case, expected, student_->answer()).differing == 0)
      return {Outcome::right, true};
    execution.answer = student_->answer();
    return judge(task_, test_case, execution, expected);
  }

  void start_student() {
    if (student_) return;
    student_ = std::make_unique<GpuWorker>(backend_.student_confinement_, backend_.toolkit_, station_.card,
                                           task_, build_);
  }

  // The two take turns, so that whatever slows the GPU slows both. The round is kept if the answer is right.
  CaseRun add_round(const Case& test_case, std::vector<Round>& rounds) {
    Round round;
    round.reference = call_reference(test_case, ++variant_);
    round.own = student_->call(inputs_of(test_case), variant_);
    CaseRun run = judge_last_call(test_case, station_.reference->answer());
    if (run.outcome == Outcome::right) rounds.push_back(round);
    return run;
  }

  // How many of these there are depends on the machine, so no verdict does: a leak may fill the card here.
  void add_further_rounds(const Case& test_case, const Expectation& expectation, std::vector<Round>& rounds) {
    try {
      while (is_worth_another_round(rounds, expectation)) {
        if (add_round(test_case, rounds).outcome != Outcome::right) return;
      }
    } catch (const WorkerFailed&) {
      return;
    } catch (const GraderFault&) {
      return;
    }
  }

  // `run` is left as the last call's that is judged.
  std::optional<Timing> measure(const Case& test_case, CaseRun& run) {
    start_student();
    student_->load(test_case);
    std::vector<Round> rounds;
    while (!has_enough_rounds(rounds)) {
      run = add_round(test_case, rounds);
      if (run.outcome != Outcome::right) return std::nullopt;
    }
    double& quiet_seconds = station_.quiet_seconds.at(test_case.name);
    Expectation expectation = expectation_for(task_, test_case, station_.card.limits);
    expectation.quiet_seconds = quiet_seconds;
    add_further_rounds(test_case, expectation, rounds);
    student_.reset();
    Timing timing = judge_timing(rounds, expectation);
    if (timing.status == TimingStatus::steady)
      quiet_seconds = std::min(quiet_seconds, timing.reference_milliseconds / 1000);
    return timing;
  }

  CaseRun run_entry(const Case& test_case) {
    start_student();
    auto loaded = std::async(std::launch::async, [&] { student_->load(test_case); });
    const std::string_view expected = expected_for(test_case);
    loaded.get();
    if (test_case.timed) time_reference_alone(test_case);
    for (unsigned call = 0; call < test_case.calls; ++call) student_->call(inputs_of(test_case), 0);
    CaseRun run = judge_last_call(test_case, expected);
    if (!test_case.timed || run.outcome != Outcome::right) return run;
    std::optional<Timing> timing = settle_timing([&] { return measure(test_case, run); });
    run.timing = std::move(timing);
    for (Finding& finding : run.findings) {
      if (finding.kind != FindingKind::wrong_answer) continue;
      finding.hint =
          "It was right at first, and wrong when called again on new inputs. Look for a race, or for "
          "something kept from one call to the next.";
    }
    return run;
  }

  Execution run_program(const Case& test_case, const Build& build, const Confinement& confinement) const {
    constexpr unsigned start_up_seconds = 5;
    const TempFolder scratch;
    Command command =
        gpu_driver_command(backend_.toolkit_, station_.card, {"main", build.module}, scratch.path());
    command.readable.push_back(build.module);
    command.limits = host_limits(task_.limits);
    command.limits.wall_seconds = command.limits.cpu_seconds = task_.limits.gpu_seconds + start_up_seconds;
    const Descriptor input = give_input(expand_input(task_, test_case), command);
    Execution execution{.process = run_sandboxed(confinement, std::move(command))};
    if (execution.process.succeeded()) execution.answer = execution.process.standard_output;
    if (!execution.answer) execution.findings.push_back(explain_ending(execution.process, false));
    return execution;
  }

  GpuBackend& backend_;
  const Task& task_;
  Station& station_;
  const Build& build_;
  std::unique_ptr<GpuWorker> student_;
  unsigned variant_ = 0;
};

GpuBackend::GpuBackend(const Task& task, const Confinement& confinement, const Toolkit& toolkit,
                       const std::vector<Card>& cards, std::function<const Build&()> reference)
    : task_(task),
      confinement_(confinement),
      student_confinement_(without_forbidden_libraries(confinement, task, toolkit)),
      toolkit_(toolkit),
      reference_build_(std::move(reference)) {
  for (const Card& card : cards) stations_.emplace_back().card = card;
  for (const Case& test_case : task.cases) cases_[test_case.name];
}

std::map<std::string, CaseRun> GpuBackend::run(const std::vector<const Case*>& cases, const Build& build) {
  // What needs no GPU is done before one is taken, or after it is given back.
  reference_build_();
  for (const Case* test_case : cases) {
    CaseData& data = cases_.at(test_case->name);
    const std::scoped_lock lock(data.mutex);
    if (task_.entry && !data.inputs) data.inputs.emplace(task_, *test_case);
  }
  std::map<std::string, CaseRun> runs = run_on_free_card(cases, build);
  for (const Case* test_case : cases) {
    std::optional<Timing>& timing = runs.at(test_case->name).timing;
    if (timing && !task_.sequential.empty()) timing->sequential_milliseconds = time_sequential(*test_case);
  }
  return runs;
}

std::map<std::string, CaseRun> GpuBackend::run_on_free_card(const std::vector<const Case*>& cases,
                                                            const Build& build) {
  while (true) {
    for (Station& station : stations_) {
      const std::unique_lock among_threads(station.in_use, std::try_to_lock);
      if (!among_threads) continue;
      const FileLock among_processes(card_lock_path(station.card), FileLock::IfTaken::give_up);
      if (!among_processes) continue;
      Turn turn(*this, station, build);
      std::map<std::string, CaseRun> runs;
      for (const Case* test_case : cases) runs[test_case->name] = turn.run(*test_case);
      return runs;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

double GpuBackend::time_sequential(const Case& test_case) const {
  try {
    // A case that has been timed has its expected answer, which then stays as it is.
    return sequential_milliseconds(task_, test_case, confinement_, toolkit_,
                                   cases_.at(test_case.name).expected->text());
  } catch (const GraderFault&) {
    return 0;  // a figure that carries no points sends nobody to review
  }
}

}  // namespace warpgrade
