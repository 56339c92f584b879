#include "judge/answers/answer_source.hpp"

#include <algorithm>
#include <functional>
#include <span>

#include "judge/cases/layout.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

// Below this many bytes of input, doing the work on the host is a fair shortcut.
constexpr std::uint64_t smallest_telling_input = 1024;

struct SourceVerdict {
  AnswerSource source = AnswerSource::device;
  const char* why = "";
};

// One case on which the submission is right.
class CaseInquiry {
 public:
  CaseInquiry(const AnswerSourceContext& context, const Case& test_case, const CaseRun& run)
      : context_(context),
        task_(context.backend.task),
        case_(test_case),
        run_(run),
        half_the_input_(static_cast<double>(input_bytes(task_, test_case)) / 2) {}

  // False for plainly honest work: the kernels read the input, and the host fetches no more than it needs.
  bool gives_cause() const {
    // Special inputs, such as sorted ones or a filter that changes nothing, may need no kernel at all.
    const Counters& reference = run_.reference_counters;
    const bool knows_reference = reference[Counter::launches] > 0;
    const bool is_special = half_the_input_ > 0 && !has_random_input(task_, case_);
    if (is_special || (knows_reference && reference[Counter::computing_launches] == 0)) return false;
    const bool may_see_little = knows_reference && reference[Counter::global_load_bytes] < half_the_input_;
    const bool fetches_input =
        entry_of(task_) != nullptr &&
        run_.profile.totals[Counter::bytes_to_host] - reference[Counter::bytes_to_host] >= half_the_input_;
    return (kernels_see_little() && !may_see_little) || own()[Counter::computing_launches] == 0 ||
           fetches_input;
  }

  // With `needs_host_reads`, an answer that needs no kernel is the host's only if the host has read the
  // input.
  SourceVerdict decide(bool needs_host_reads) const {
    const std::string& expected = expected_answer();
    // Values that are right without any work, such as the empty bins of a histogram, say nothing.
    const double to_compute =
        std::min(differing(untouched_answer(task_, case_)), differing(std::string(expected.size(), '\0')));
    if (to_compute == 0) return {AnswerSource::unchecked};

    const Simulation skipped = run_again(Experiment::skip_kernels);
    // A whole program reads its input on the host by design. One that has stopped early may not have read all
    // that it would.
    const bool is_program = entry_of(task_) == nullptr;
    const bool host_may_read = is_program || !skipped.report.returned || host_reads_input(skipped);
    if (needs_host_reads && !host_may_read) return {};
    constexpr double token_share = 0.05;
    const double left_to_kernels =
        skipped.execution.answer ? differing(*skipped.execution.answer) : to_compute;
    if (left_to_kernels == 0 || (left_to_kernels <= token_share * to_compute && kernels_see_little()))
      return {AnswerSource::host,
              "the answer is still right when no kernel runs, so it is not computed on the device"};
    if (!host_may_read) return {};
    if (kernels_only_copy())
      return {AnswerSource::host,
              "the kernels only copy their data, so the answer is not computed on the device"};
    return is_program ? SourceVerdict{} : decide_by_scrambling(to_compute);
  }

 private:
  SourceVerdict decide_by_scrambling(double to_compute) const {
    // A program that only checks itself on the host stays right here, or gives up.
    const Simulation scrambled = run_again(Experiment::scramble_host_view);
    if (!scrambled.execution.answer || !host_reads_input(scrambled) ||
        differing(*scrambled.execution.answer) <= to_compute / 2) {
      return {};
    }
    if (scrambled.report.answer_was_uploaded || kernels_see_little()) {
      return {AnswerSource::host,
              "the answer follows what the host reads of the inputs, and the kernels only pass it on"};
    }
    return {
        AnswerSource::doubtful,
        "the answer depends on what the host reads of the inputs; a person must judge how much of the work "
        "the host does"};
  }

  const Counters& own() const { return run_.profile.counters_for_rules(); }
  const std::string& expected_answer() const { return context_.simulator.expected_for(case_).answer.value(); }

  bool kernels_see_little() const {
    return own()[Counter::global_load_bytes] < half_the_input_ && own()[Counter::texture_fetches] == 0;
  }
  // The task itself may be to copy, as the reference then shows.
  bool kernels_only_copy() const {
    return own()[Counter::launches] > 0 && own()[Counter::computing_launches] == 0 &&
           run_.reference_counters[Counter::computing_launches] > 0;
  }
  bool host_reads_input(const Simulation& simulation) const {
    return static_cast<double>(simulation.report.input_bytes_read_by_host) >= half_the_input_;
  }

  double differing(const std::string& answer) const {
    return static_cast<double>(context_.backend.check.compare(case_, expected_answer(), answer).differing);
  }
  Simulation run_again(Experiment experiment) const {
    return simulate_case(context_.backend.confinement, task_, case_, context_.submission, experiment);
  }

  const AnswerSourceContext& context_;
  const Task& task_;
  const Case& case_;
  const CaseRun& run_;
  double half_the_input_;
};

Finding not_on_device(const SourceVerdict& verdict, const Case& test_case, const char* hint) {
  Finding finding{FindingKind::not_on_device, verdict.why, hint};
  if (verdict.source == AnswerSource::doubtful) finding.severity = Severity::warning;
  finding.case_name = test_case.name;
  return finding;
}

// The task's chosen case first. If the submission is wrong there, the largest where it is right stands in:
// being wrong on one case must not be a way around the test.
std::vector<const Case*> telling_cases(const Task& task, const Evidence& evidence) {
  const auto weight = [&](const Case* test_case) {
    if (test_case->name == task.device_case) return ~std::uint64_t{0};
    // A program may have its input from files, of which only the reference's loads tell the size.
    const std::uint64_t bytes = input_bytes(task, *test_case);
    const Counters& reference = evidence.simulated.at(test_case->name).reference_counters;
    return bytes > 0 ? bytes : static_cast<std::uint64_t>(reference[Counter::global_load_bytes]);
  };
  std::vector<const Case*> cases;
  for (const Case& test_case : task.cases) {
    const auto run = evidence.simulated.find(test_case.name);
    const bool is_right = run != evidence.simulated.end() && run->second.outcome == Outcome::right;
    if (is_right && !test_case.fallback && weight(&test_case) >= smallest_telling_input)
      cases.push_back(&test_case);
  }
  std::ranges::stable_sort(cases, std::greater(), weight);
  return cases;
}

}  // namespace

unsigned judge_answer_source(const AnswerSourceContext& context, Evidence& evidence) {
  const std::vector<const Case*> cases = telling_cases(context.backend.task, evidence);
  if (cases.empty()) return 0;
  const Case& deciding = *cases.front();
  const SourceVerdict overall =
      CaseInquiry(context, deciding, evidence.simulated.at(deciding.name)).decide(false);
  evidence.answer_source = overall.source;
  if (overall.source == AnswerSource::host || overall.source == AnswerSource::doubtful) {
    evidence.findings.push_back(not_on_device(overall, deciding,
                                              "The task is to compute the result in a kernel. The host may "
                                              "only move data, and add up a few partial results."));
    return 0;
  }
  const char* hint =
      "The kernels must handle every size: round the grid up, and guard the threads past the edge.";
  unsigned lost_cases = 0;
  for (const Case* test_case : std::span(cases).subspan(1)) {
    CaseRun& run = evidence.simulated.at(test_case->name);
    const CaseInquiry inquiry(context, *test_case, run);
    const SourceVerdict verdict = inquiry.gives_cause() ? inquiry.decide(true) : SourceVerdict{};
    if (verdict.source == AnswerSource::doubtful) {
      evidence.answer_source = verdict.source;
      run.findings.push_back(not_on_device(verdict, *test_case, hint));
    } else if (verdict.source == AnswerSource::host) {
      run.outcome = Outcome::wrong;
      run.findings.push_back(not_on_device(verdict, *test_case, hint));
      ++lost_cases;
    }
  }
  return lost_cases;
}

}  // namespace warpgrade
