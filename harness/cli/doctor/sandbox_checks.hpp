// Checks that the sandbox keeps a program in, and within its limits.
#pragma once

#include <set>

#include "judge/assessor.hpp"

namespace warpgrade::cli {

// A file, a loopback port and a process outside the sandbox, which the probe tries to reach. All are the
// doctor's own.
class EscapeTargets {
 public:
  EscapeTargets();

  std::vector<std::string> probe_arguments() const;
  // What a probe that has ended could do, in words that follow "could".
  std::set<std::string> escapes_of(const ProcessResult& probe) const;
  bool compiler_can_read(const Machine& machine) const;

 private:
  std::string file() const { return folder_.path() / "secret"; }

  TempFolder folder_;
  Descriptor listener_;
  unsigned port_ = 0;
};

// Runs a program past each limit. Returns the limits' names, and throws GraderFault if one does not hold.
std::vector<std::string> check_limits(const Confinement& confinement);

}  // namespace warpgrade::cli
