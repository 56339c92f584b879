// The commands.
#pragma once

#include "cli/subcommand.hpp"

namespace warpgrade::cli {

// In the order of the help.
std::vector<Subcommand> all_commands();

Subcommand check_command();
Subcommand run_command();
Subcommand doctor_command();
Subcommand calibrate_command();

}  // namespace warpgrade::cli
