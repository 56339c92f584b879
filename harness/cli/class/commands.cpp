#include "cli/commands.hpp"

#include "cli/class/commands.hpp"

namespace warpgrade::cli {

std::vector<Subcommand> class_commands() {
  return {grade_command(),   roster_command(), show_command(),   adjust_command(), release_command(),
          regrade_command(), export_command(), report_command(), work_command()};
}

}  // namespace warpgrade::cli
