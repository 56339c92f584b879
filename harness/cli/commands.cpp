#include "cli/commands.hpp"

namespace warpgrade::cli {

std::vector<Subcommand> all_commands() {
  std::vector<Subcommand> commands = {check_command(), run_command()};
  for (Subcommand& command : class_commands()) commands.push_back(std::move(command));
  commands.push_back(doctor_command());
  return commands;
}

}  // namespace warpgrade::cli
