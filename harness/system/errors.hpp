// The project's one error convention: an exception whose type says whose problem it is.
// What a submission does wrong is never an exception; it is a finding.
#pragma once

#include <stdexcept>
#include <string>
#include <system_error>

namespace warpgrade {

// The user gave something unusable. Exit status 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The grader or its machine failed. Exit status 3, and never a student's zero.
struct GraderFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A fault for the system call that has just set errno.
GraderFault system_fault(const std::string& action);

}  // namespace warpgrade
