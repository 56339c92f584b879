// What running a submission has in common on both back ends.
#pragma once

#include "evidence/evidence.hpp"
#include "judge/compile/build.hpp"

namespace warpgrade {

// One run, before it is compared with anything.
struct Execution {
  std::optional<std::string> answer;  // if it got as far as giving one
  std::vector<Finding> findings;
  bool failed = false;  // whatever the answer is
  ProcessResult process;
  unsigned variant = 0;  // of a timed case's inputs
};

SandboxLimits host_limits(const RunLimits& limits);

// Why a driver's process ended as it should not have. Throws GraderFault if it was the driver's own fault.
Finding explain_ending(const ProcessResult& process, bool has_entry);

// For an error message: each finding on a new line.
std::string list_findings(const std::vector<Finding>& findings);

// Throws InputError if the reference has given no answer through its own fault.
void require_reference_answer(const Task& task, const Case& test_case, const Execution& execution);

}  // namespace warpgrade
