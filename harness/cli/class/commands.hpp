// The commands that use the gradebook.
#pragma once

#include "cli/subcommand.hpp"

namespace warpgrade::cli {

Subcommand grade_command();

}  // namespace warpgrade::cli
