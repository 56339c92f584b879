// The commands that use the gradebook.
#pragma once

#include "cli/subcommand.hpp"

namespace warpgrade::cli {

Subcommand grade_command();
Subcommand roster_command();
Subcommand show_command();
Subcommand adjust_command();
Subcommand withdraw_command();
Subcommand release_command();
Subcommand regrade_command();
Subcommand export_command();
Subcommand report_command();
Subcommand rename_command();
Subcommand retire_command();
Subcommand work_command();

}  // namespace warpgrade::cli
