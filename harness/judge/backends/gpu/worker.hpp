// A sandboxed driver that keeps one submission loaded on the GPU and calls its entry on request.
#pragma once

#include "judge/backends/gpu/card.hpp"
#include "judge/cases/execution.hpp"
#include "judge/cases/inputs.hpp"
#include "protocol/gpu_steps.hpp"
#include "system/mapping.hpp"

namespace warpgrade {

// Ends a worker's use through the fault of the code that it runs.
struct WorkerFailed {
  Finding finding;
  ProcessResult process;
};

class GpuWorker {
 public:
  // Its data file is its own, so no other submission's answer is ever within its reach.
  GpuWorker(const Confinement& confinement, const Toolkit& toolkit, const Card& card, const Task& task,
            const Build& build);

  // These throw WorkerFailed, or GraderFault if the GPU is to blame.
  void load(const Case& test_case);
  // Starts from that variant of the inputs and from poisoned outputs.
  CallTimes call(const CaseInputs& inputs, unsigned variant);

  // Of the last call.
  std::string_view answer() const;
  // A call that failed in the last call of the entry, and that nothing looked at.
  std::optional<Finding> ignored_failure() const;

 private:
  gpu::StepReply perform(gpu::Step step, double seconds, std::string_view payload = {});

  const Task& task_;
  TempFolder scratch_;
  Descriptor data_file_;
  Mapping data_;
  Descriptor socket_;
  std::optional<Sandbox> sandbox_;
  const Case* loaded_ = nullptr;
  CaseLayout layout_;
  std::optional<gpu::StepReply> last_call_;
};

}  // namespace warpgrade
