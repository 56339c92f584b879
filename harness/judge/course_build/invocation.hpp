// Reads a command line that a course's build gives to nvcc or to the host compiler.
#pragma once

#include <string>
#include <vector>

#include "system/files.hpp"

namespace warpgrade {

struct Invocation {
  enum class Action : std::uint8_t {
    link,
    compile,
    device_link,
    library,  // static or shared
    other,    // such as -E, -ptx or --version
  };

  Action action = Action::link;
  std::vector<fs::path> sources;
  fs::path output;
  fs::path output_folder;
  fs::path dependency_file;
  bool relocatable = false;
  std::vector<std::string> compile_flags;
  // For the host compiler, in their order: objects, libraries and the linker's options.
  std::vector<std::string> link_arguments;
  // All that was given but for the choice of an architecture.
  std::vector<std::string> without_architecture;
};

// Leaves out the options that warpgrade decides: the architecture, debug information, the kind of runtime
// library, and whatever would keep the result from being loaded as a module. Sources and include folders are
// made absolute from `folder`, so that debug information names a file the same way from any folder.
Invocation read_invocation(const std::vector<std::string>& arguments, bool is_nvcc, const fs::path& folder);

}  // namespace warpgrade
