#include "cli/commands.hpp"

#include "cli/author/commands.hpp"
#include "cli/class/commands.hpp"

namespace warpgrade::cli {
namespace {

Subcommand internal(Subcommand command) {
  command.is_internal = true;
  return command;
}

}  // namespace

std::vector<Subcommand> all_commands() {
  return {
      // Students.
      check_command(),
      run_command(),
      // TAs.
      grade_command(),
      roster_command(),
      show_command(),
      adjust_command(),
      withdraw_command(),
      release_command(),
      regrade_command(),
      export_command(),
      report_command(),
      rename_command(),
      retire_command(),
      // Authors.
      init_command(),
      new_command(),
      verify_command(),
      kit_command(),
      // Anybody.
      doctor_command(),
      calibrate_command(),
      // Slurm jobs and autograders.
      internal(work_command()),
      internal(autograde_command()),
      internal(gradescope_command()),
  };
}

}  // namespace warpgrade::cli
