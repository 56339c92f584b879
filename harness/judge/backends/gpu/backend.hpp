// The GPU as a back end: correctness at any size, and time beside the reference's in the same run.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "judge/backends/gpu/worker.hpp"

namespace warpgrade {

// Safe to use from several threads and processes: each card has one submission at a time.
class GpuBackend {
 public:
  // The cards are of one model, and there is at least one.
  GpuBackend(const Task& task, const Confinement& confinement, const Toolkit& toolkit,
             const std::vector<Card>& cards, std::function<const Build&()> reference);

  const Card& card() const { return stations_.front().card; }

  // Waits for any card to be free. A fault of the GPU makes a case unjudged.
  std::map<std::string, CaseRun> run(const std::vector<const Case*>& cases, const Build& build);

 private:
  class Turn;

  // A card, and what stays on it from one submission to the next.
  struct Station {
    Card card;
    std::mutex in_use;
    std::unique_ptr<GpuWorker> reference;
    std::map<std::string, double> quiet_seconds;  // the reference's best on each timed case
  };

  // Made once, for all cards and submissions.
  struct CaseData {
    std::mutex mutex;
    std::optional<CaseInputs> inputs;
    std::optional<Mapping> expected;
  };

  std::map<std::string, CaseRun> run_on_free_card(const std::vector<const Case*>& cases, const Build& build);
  double time_sequential(const Case& test_case) const;

  const Task& task_;
  const Confinement& confinement_;
  Confinement student_confinement_;
  const Toolkit& toolkit_;
  std::function<const Build&()> reference_build_;
  std::deque<Station> stations_;
  std::map<std::string, CaseData> cases_;
};

}  // namespace warpgrade
