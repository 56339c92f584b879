// The commands for those who write tasks.
#pragma once

#include "cli/subcommand.hpp"

namespace warpgrade::cli {

Subcommand init_command();
Subcommand new_command();
Subcommand verify_command();
Subcommand kit_command();
Subcommand autograde_command();
Subcommand gradescope_command();

}  // namespace warpgrade::cli
