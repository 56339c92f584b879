#include "cli/commands.hpp"

#include "cli/author/commands.hpp"

namespace warpgrade::cli {

std::vector<Subcommand> all_commands() {
  std::vector<Subcommand> commands = {check_command(), run_command()};
  for (Subcommand& command : class_commands()) commands.push_back(std::move(command));
  commands.insert(commands.end(), {init_command(), new_command(), verify_command(), kit_command(),
                                   gradescope_command(), doctor_command()});
  return commands;
}

}  // namespace warpgrade::cli
