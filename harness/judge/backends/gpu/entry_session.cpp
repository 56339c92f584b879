// Calls a function or a kernel on a card, and times it in rounds with the reference.
#include <algorithm>
#include <future>

#include "judge/backends/gpu/card_session.hpp"
#include "system/errors.hpp"

namespace warpgrade {
namespace {

class EntrySession : public CardSession {
 public:
  EntrySession(GpuContext& context, CardState& card, const Build& build)
      : context_(context), task_(context.task), card_(card), build_(build) {}

  CaseRun run(const Case& test_case) override {
    try {
      return run_entry(test_case);
    } catch (const WorkerFailed& failure) {
      student_.reset();
      return context_.check.judge(test_case, {.findings = {failure.finding}, .process = failure.process}, "");
    } catch (const GraderFault&) {
      student_.reset();
      throw;
    }
  }

 private:
  const CaseInputs& inputs_of(const Case& test_case) const {
    return *context_.cases.at(test_case.name).inputs;
  }

  CallTimes call_reference(const Case& test_case, unsigned variant) {
    std::unique_ptr<GpuWorker>& reference = card_.reference;
    try {
      if (!reference) {
        reference = std::make_unique<GpuWorker>(context_.confinement, context_.toolkit, card_.card, task_,
                                                context_.reference());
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
    GpuCaseData& data = context_.cases.at(test_case.name);
    const std::scoped_lock lock(data.mutex);
    if (data.expected) return data.expected->text();
    call_reference(test_case, 0);
    return data.keep_expected(card_.reference->answer());
  }

  // Before the submission is called, since its threads could slow the reference down.
  void time_reference_alone(const Case& test_case) {
    if (card_.quiet_seconds.contains(test_case.name)) return;
    const double first = call_reference(test_case, 0).claimed;
    card_.quiet_seconds[test_case.name] = std::min(first, call_reference(test_case, 0).claimed);
  }

  CaseRun judge_last_call(const Case& test_case, std::string_view expected, unsigned variant = 0) const {
    Execution execution{.variant = variant};
    if (const auto failure = student_->ignored_failure()) execution.findings.push_back(*failure);
    // Copying a large answer takes as long as comparing it, and is needed only if it is wrong.
    if (execution.findings.empty() && task_.checker_name.empty() &&
        context_.check.compare(test_case, expected, student_->answer()).differing == 0)
      return {Outcome::right, true};
    execution.answer = student_->answer();
    return context_.check.judge(test_case, execution, expected);
  }

  void start_student() {
    if (student_) return;
    student_ = std::make_unique<GpuWorker>(context_.student_confinement, context_.toolkit, card_.card, task_,
                                           build_);
  }

  // The two take turns, so that whatever slows the GPU slows both. The round is kept if the answer is right.
  CaseRun add_round(const Case& test_case, std::vector<Round>& rounds) {
    Round round;
    round.reference = call_reference(test_case, ++variant_);
    round.own = student_->call(inputs_of(test_case), variant_);
    CaseRun run = judge_last_call(test_case, card_.reference->answer(), variant_);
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
    double& quiet_seconds = card_.quiet_seconds.at(test_case.name);
    Expectation expectation = expectation_for(task_, test_case, card_.card.limits);
    expectation.quiet_seconds = quiet_seconds;
    if (task_.checker_name.empty()) add_further_rounds(test_case, expectation, rounds);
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
    // Only the last answer is judged. Other inputs before it show up one that is remembered.
    for (unsigned call = 1; call <= test_case.calls; ++call)
      student_->call(inputs_of(test_case), call == test_case.calls ? 0 : 1);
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

  GpuContext& context_;
  const Task& task_;
  CardState& card_;
  const Build& build_;
  std::unique_ptr<GpuWorker> student_;
  unsigned variant_ = 0;
};

}  // namespace

void prepare_case(const EntryShape& /*shape*/, GpuContext& context, const Case& test_case) {
  GpuCaseData& data = context.cases.at(test_case.name);
  const std::scoped_lock lock(data.mutex);
  if (!data.inputs) data.inputs.emplace(context.task, test_case);
}

std::unique_ptr<CardSession> open_session(const EntryShape& /*shape*/, GpuContext& context, CardState& card,
                                          const Build& build) {
  return std::make_unique<EntrySession>(context, card, build);
}

}  // namespace warpgrade
