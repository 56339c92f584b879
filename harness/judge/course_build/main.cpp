// The program behind each compiler on a course's PATH.
// Usage: build-tool SETTINGS_FILE TOOL ARGUMENT...
#include <fmt/format.h>

#include "judge/course_build/wrapper.hpp"

int main(int count, char** arguments) {
  using namespace warpgrade;
  try {
    ToolSettings settings;
    if (count < 3 || !decode(read_file(arguments[1]), settings)) return EXIT_FAILURE;
    return run_wrapped_tool(settings, arguments[2], {arguments + 3, arguments + count});
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", arguments[2], error.what());
    return EXIT_FAILURE;
  }
}
