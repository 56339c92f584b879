// One submission's use of one card, from its first case to its last. Each shape has its own kind of session.
#pragma once

#include <memory>
#include <mutex>

#include "judge/backends/backend.hpp"
#include "judge/backends/gpu/worker.hpp"

namespace warpgrade {

// A card, and what stays on it from one submission to the next.
struct CardState {
  Card card;
  std::mutex in_use;
  std::unique_ptr<GpuWorker> reference;
  std::map<std::string, double> quiet_seconds;  // the reference's best on each timed case
};

// What is made once for a case, and serves all cards and submissions.
struct GpuCaseData {
  std::mutex mutex;
  std::optional<CaseInputs> inputs;
  std::optional<Mapping> expected;

  // Returns the copy, which stays as it is from then on.
  std::string_view keep_expected(std::string_view answer);
};

struct GpuContext : BackendContext {
  Confinement student_confinement;  // also hides the libraries that the task forbids
  std::map<std::string, GpuCaseData> cases;
};

class CardSession {
 public:
  virtual ~CardSession() = default;

  // Throws GraderFault if the GPU or the reference fails. The session can go on to the next case after that.
  virtual CaseRun run(const Case& test_case) = 0;
};

// Does what needs no card, so that none is held for it.
void prepare_case(const EntryShape& shape, GpuContext& context, const Case& test_case);
inline void prepare_case(const ProgramShape& /*shape*/, GpuContext& /*context*/, const Case& /*test_case*/) {}

// The caller holds the card for as long as the session lives.
std::unique_ptr<CardSession> open_session(const EntryShape& shape, GpuContext& context, CardState& card,
                                          const Build& build);
std::unique_ptr<CardSession> open_session(const ProgramShape& shape, GpuContext& context, CardState& card,
                                          const Build& build);

}  // namespace warpgrade
