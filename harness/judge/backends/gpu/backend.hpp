// The GPU as a back end: correctness at any size, and time beside the reference's in the same run.
#pragma once

#include <deque>

#include "judge/backends/gpu/card_session.hpp"

namespace warpgrade {

// Safe to use from several threads and processes: each card has one submission at a time.
class GpuBackend : public Backend {
 public:
  // The cards are of one model, and there is at least one.
  GpuBackend(const BackendContext& context, const std::vector<Card>& cards);

  const Card& card() const { return cards_.front().card; }

  // Waits for any card to be free.
  void run(const std::vector<const Case*>& cases, const BuiltSubmission& submission,
           Evidence& evidence) override;

 private:
  std::map<std::string, CaseRun> run_on_free_card(const std::vector<const Case*>& cases, const Build& build);
  std::map<std::string, CaseRun> run_on_card(CardState& state, const std::vector<const Case*>& cases,
                                             const Build& build);
  double time_sequential(const Case& test_case) const;

  GpuContext context_;
  std::deque<CardState> cards_;
};

}  // namespace warpgrade
