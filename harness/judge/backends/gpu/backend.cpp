#include "judge/backends/gpu/backend.hpp"

#include <algorithm>
#include <thread>

#include "judge/cases/sequential.hpp"
#include "system/errors.hpp"
#include "system/parallel.hpp"
#include "task/shape.hpp"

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

}  // namespace

std::string_view GpuCaseData::keep_expected(std::string_view answer) {
  copy_in_parallel(expected.emplace(answer.size()).data(), answer.data(), answer.size());
  return expected->text();
}

GpuBackend::GpuBackend(const BackendContext& context, const std::vector<Card>& cards)
    : context_{context, without_forbidden_libraries(context.confinement, context.task, context.toolkit)} {
  for (const Card& card : cards) cards_.emplace_back().card = card;
  for (const Case& test_case : context.task.cases) context_.cases[test_case.name];
}

void GpuBackend::run(const std::vector<const Case*>& cases, const BuiltSubmission& submission,
                     Evidence& evidence) {
  // What needs no GPU is done before one is taken, or after it is given back.
  context_.reference();
  for (const Case* test_case : cases)
    visit_shape(context_.task, [&](const auto& shape) { prepare_case(shape, context_, *test_case); });
  std::map<std::string, CaseRun> runs = run_on_free_card(cases, submission.build);
  for (const Case* test_case : cases) {
    std::optional<Timing>& timing = runs.at(test_case->name).timing;
    if (timing && !context_.task.sequential.empty())
      timing->sequential_milliseconds = time_sequential(*test_case);
  }
  for (auto& [name, run] : runs) evidence.on_gpu[name] = std::move(run);
  evidence.provenance.gpu = card().name;
}

std::map<std::string, CaseRun> GpuBackend::run_on_free_card(const std::vector<const Case*>& cases,
                                                            const Build& build) {
  while (true) {
    for (CardState& state : cards_) {
      const std::unique_lock among_threads(state.in_use, std::try_to_lock);
      if (!among_threads) continue;
      const FileLock among_processes(card_lock_path(state.card), FileLock::IfTaken::give_up);
      if (among_processes) return run_on_card(state, cases, build);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

std::map<std::string, CaseRun> GpuBackend::run_on_card(CardState& state,
                                                       const std::vector<const Case*>& cases,
                                                       const Build& build) {
  const std::unique_ptr<CardSession> session = visit_shape(
      context_.task, [&](const auto& shape) { return open_session(shape, context_, state, build); });
  std::map<std::string, CaseRun> runs;
  for (const Case* test_case : cases) {
    try {
      runs[test_case->name] = session->run(*test_case);
    } catch (const GraderFault& fault) {
      runs[test_case->name] =
          context_.check.judge_failure(*test_case, {{FindingKind::grader_fault, fault.what()}});
    }
  }
  return runs;
}

double GpuBackend::time_sequential(const Case& test_case) const {
  try {
    // A case that has been timed has its expected answer, which then stays as it is.
    return sequential_milliseconds(context_.task, test_case, context_.confinement, context_.toolkit,
                                   context_.cases.at(test_case.name).expected->text());
  } catch (const GraderFault&) {
    return 0;  // a figure that carries no points sends nobody to review
  }
}

}  // namespace warpgrade
