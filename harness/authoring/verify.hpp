// Proves a task before it goes out.
#pragma once

#include "judge/assessor.hpp"

namespace warpgrade {

// One submission, held to what it must get.
struct Proof {
  std::string subject;  // "reference", "starter", "sequential" or an example's file name
  bool holds = false;
  std::string outcome;            // what it got, and what it should have if that differs
  std::vector<Finding> findings;  // of a proof that does not hold
  Sources sources;
};

struct Verification {
  std::vector<Proof> proofs;
  std::vector<std::string> warnings;

  bool holds() const;
};

Verification verify_task(const Task& task, Assessor& assessor, unsigned threads);

}  // namespace warpgrade
