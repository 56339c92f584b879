// Hands a case's input to a whole program, on either back end.
#pragma once

#include "system/sandbox/sandbox.hpp"
#include "task/program_shape.hpp"

namespace warpgrade {

// Writes a whole program's files into the scratch folder, and gives the command its arguments and standard
// input. The returned descriptor must stay open until the command has started.
Descriptor give_input(const ProgramInput& input, Command& command);

}  // namespace warpgrade
