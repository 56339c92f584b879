// Estimates a submission's time on a task's timed cases, beside the reference's.
#pragma once

#include <functional>
#include <memory>

#include "judge/backends/backend.hpp"

namespace warpgrade {

struct CardDescription;

// Safe to use from several threads.
class Estimator {
 public:
  // `build` compiles for `profiled_architecture`.
  Estimator(const BackendContext& context, std::function<Build(const Sources&)> build);
  ~Estimator();

  // Throws GraderFault if the simulator fails, and InputError if there is no such card.
  CaseEstimate estimate(const Case& test_case, const Sources& sources, const std::string& gpu);

  // 0 if it is unknown. A kit has it for the cards that came with warpgrade, and no reference.
  double reference_ms(const Case& test_case, const std::string& gpu);

 private:
  struct ReferenceProfiles;

  const BackendContext& context_;
  std::function<Build(const Sources&)> build_;
  std::unique_ptr<ReferenceProfiles> reference_;
};

}  // namespace warpgrade
