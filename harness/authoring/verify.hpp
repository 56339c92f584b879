// Verifies a task before it goes out: its reference, starter and examples must each get what is expected of
// them.
#pragma once

#include "judge/assessor.hpp"

namespace warpgrade {

// Whether one submission got what it must.
struct SubmissionCheck {
  std::string subject;  // "reference", "starter", "sequential" or an example's file name
  bool passed = false;
  std::string outcome;            // what it got, and what it should have if that differs
  std::vector<Finding> findings;  // of a check that failed
  Sources sources;
};

struct Verification {
  std::vector<SubmissionCheck> checks;
  std::vector<std::string> warnings;

  bool passed() const;
};

Verification verify_task(const Task& task, Assessor& assessor, unsigned threads);

}  // namespace warpgrade
