#include "system/locations.hpp"

#include <fmt/format.h>

#include "system/errors.hpp"

namespace warpgrade {

fs::path helper_folder() {
  static const fs::path folder =
      fs::canonical("/proc/self/exe").parent_path().parent_path() / "libexec/warpgrade";
  return folder;
}

fs::path helper_program(std::string_view name) {
  fs::path program = helper_folder() / name;
  if (!fs::exists(program)) {
    throw GraderFault(fmt::format("{} is missing: the installation is incomplete", program.string()));
  }
  return program;
}

fs::path warpgrade_program() {
  return helper_folder() / "../../bin/warpgrade";
}

}  // namespace warpgrade
