// The simulator as a back end: judges a submission's cases against the reference's answers.
#pragma once

#include <functional>
#include <mutex>

#include "simulate/simulation.hpp"

namespace warpgrade {

// Safe to use from several threads. `reference` builds the reference, and is called only if an answer is not
// in the cache.
class SimulatorBackend {
 public:
  SimulatorBackend(const Task& task, const Confinement& confinement, const Toolkit& toolkit,
                   std::function<const Build&()> reference);

  CaseRun run(const Case& test_case, const Build& build, const Sources& sources);

  // For a submission that is right on the case. Adds a finding unless the answer comes from the device.
  AnswerSource trace_answer(const Case& test_case, const Build& build, const Sources& sources,
                            const Counters& counters, std::vector<Finding>& findings);

 private:
  struct Expected {
    std::mutex mutex;
    bool known = false;
    std::string answer;
    Counters counters;
    std::vector<Finding> obstacles;  // why the reference could not be run
  };

  const Expected& expected_for(const Case& test_case);
  void run_reference(const Case& test_case, Expected& expected) const;

  const Task& task_;
  const Confinement& confinement_;
  std::string cache_key_;
  std::function<const Build&()> reference_;
  std::map<std::string, Expected> expected_;
};

}  // namespace warpgrade
