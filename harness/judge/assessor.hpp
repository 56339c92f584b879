// Takes a submission from its sources to its evidence, doing only the work that is still missing.
#pragma once

#include <future>
#include <mutex>

#include "judge/backends/gpu/backend.hpp"
#include "judge/backends/simulator/backend.hpp"
#include "judge/estimate/estimator.hpp"

namespace warpgrade {

enum class BackendChoice : std::uint8_t { automatic, simulator, gpu };

// What this machine offers.
struct Machine {
  Confinement confinement;
  Toolkit toolkit;
  CardSearch gpu;
};

// `secrets` are folders and files that no sandbox may see. The home folder, the cache and the bundled tasks
// always are.
Machine inspect_machine(Isolation isolation, std::vector<fs::path> secrets, bool wants_gpu);

// Safe to use from several threads.
class Assessor {
 public:
  // With `will_estimate`, one build serves the cases and the estimator. Throws InputError if the rubric names
  // a card that has no description.
  Assessor(const Task& task, const Machine& machine, BackendChoice choice, bool will_estimate = false);

  // `earlier` is evidence for the same sources; whatever of it still holds for the task is kept.
  // A failure of the grader is a finding in the evidence. Throws InputError if the task's reference is
  // broken.
  Evidence assess(const Sources& sources, std::optional<Evidence> earlier = std::nullopt,
                  unsigned threads = 1);

  const Machine& machine() const { return machine_; }

  // Why the GPU is not used for all that it could be; empty if it is, or if it was not asked for.
  std::string gpu_obstacle() const;

  // What the reference gives on the simulator. Throws InputError if it is broken.
  const SimulatorBackend::Expected& expected_for(const Case& test_case) {
    return simulator_.expected_for(test_case);
  }

  Estimator& estimator() { return estimator_; }

 private:
  class Assessment;

  Build build(const Sources& sources) const;
  Build build_for(const Sources& sources, unsigned card_architecture) const;
  void start_reference();
  const Build& reference();

  const Task& task_;
  const Machine& machine_;
  BackendChoice choice_;
  bool will_estimate_;
  std::string task_hash_;
  std::mutex reference_mutex_;
  std::optional<Build> reference_;
  std::shared_ptr<const CourseProject> course_;
  AnswerCheck check_;
  BackendContext backend_context_;
  SimulatorBackend simulator_;
  Estimator estimator_;
  std::optional<GpuBackend> gpu_;
  std::once_flag reference_started_;
  std::future<void> early_reference_;  // last, so that it is waited for before anything is destroyed
};

}  // namespace warpgrade
