#include "judge/program_shape/input.hpp"

namespace warpgrade {

Descriptor give_input(const ProgramInput& input, Command& command) {
  for (const auto& [name, content] : input.files) write_file(command.scratch / name, content);
  command.arguments.insert(command.arguments.end(), input.arguments.begin(), input.arguments.end());
  Descriptor file = make_memory_file(input.standard_input);
  command.standard_input = file.get();
  return file;
}

}  // namespace warpgrade
