// The simulator as a back end: runs a submission's cases, and the reference for their answers.
#pragma once

#include <functional>
#include <mutex>

#include "judge/backends/backend.hpp"
#include "judge/backends/simulator/simulation.hpp"
#include "task/kit.hpp"

namespace warpgrade {

// Changes whenever warpgrade or its simulator is rebuilt or replaced.
std::string installation_identity();

// The reference is built only if an answer is neither in the cache nor in the task's kit.
class SimulatorBackend : public Backend {
 public:
  explicit SimulatorBackend(const BackendContext& context);

  void run(const std::vector<const Case*>& cases, const BuiltSubmission& submission,
           Evidence& evidence) override;
  // Throws GraderFault if the simulator fails.
  CaseRun run(const Case& test_case, const BuiltSubmission& submission);

  struct Expected : ExpectedResult {
    std::vector<Finding> obstacles;  // why the reference could not be run
  };

  // The reference runs once on each case, however many threads and processes ask.
  const Expected& expected_for(const Case& test_case, unsigned threads = 1);

 private:
  struct Slot {
    std::mutex mutex;
    std::optional<Expected> expected;
  };

  Expected run_reference(const Case& test_case, unsigned threads) const;
  Expected take_from_kit(const Case& test_case) const;

  const Task& task_;
  const Confinement& confinement_;
  const AnswerCheck& check_;
  std::string cache_key_;
  std::function<const Build&()> reference_;
  std::map<std::string, Slot> expected_;
};

}  // namespace warpgrade
