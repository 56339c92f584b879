// Starts and awaits a trusted program, such as sbatch, with the user's rights. Students' code goes through
// sandbox/ instead.
#pragma once

#include <map>

#include "system/sandbox/sandbox.hpp"

namespace warpgrade {

using Environment = std::map<std::string, std::string>;

Environment current_environment();

struct TrustedCommand {
  fs::path program;
  std::vector<std::string> arguments;  // none may be empty
  Environment environment = current_environment();
  double wall_seconds = 300;
};

// Its standard input is empty. Throws GraderFault if it cannot be started.
ProcessResult run_trusted(const TrustedCommand& command);

// What a program that failed wrote to standard error, or else how it ended.
std::string failure_text(const ProcessResult& result);

}  // namespace warpgrade
