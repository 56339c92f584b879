// The GPU as a back end: correctness at any size, and time beside the reference's in the same run.
#pragma once

#include <functional>
#include <memory>

#include "gpu/card.hpp"
#include "gpu/worker.hpp"

namespace warpgrade {

// Safe to use from several threads and processes: one submission has the GPU at a time.
class GpuBackend {
 public:
  GpuBackend(const Task& task, const Confinement& confinement, const Toolkit& toolkit, Card card,
             std::function<const Build&()> reference)
      : task_(task),
        confinement_(confinement),
        toolkit_(toolkit),
        card_(std::move(card)),
        reference_build_(std::move(reference)) {}

  const Card& card() const { return card_; }
  // Whether this is the model that the task's times are for.
  bool can_time() const;

  // A fault of the GPU makes a case unjudged.
  std::map<std::string, CaseRun> run(const std::vector<const Case*>& cases, const Build& build);

 private:
  CaseRun run_entry(const Case& test_case, const Build& build, std::unique_ptr<GpuWorker>& student);
  Execution run_program(const Case& test_case, const Build& build) const;
  // Runs the action on the reference's worker, which stays from one submission to the next.
  template <typename Action>
  auto with_reference(const Case& test_case, Action action);
  const std::string& expected_for(const Case& test_case);
  Timing measure(const Case& test_case, GpuWorker& student);

  const Task& task_;
  const Confinement& confinement_;
  const Toolkit& toolkit_;
  Card card_;
  std::function<const Build&()> reference_build_;
  std::unique_ptr<GpuWorker> reference_;
  std::map<std::string, std::string> expected_;
};

}  // namespace warpgrade
