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

fs::path cache_folder(std::string_view section) {
  fs::path root = environment_value("XDG_CACHE_HOME");
  if (!root.is_absolute()) root = fs::path(environment_value("HOME")) / ".cache";
  if (!root.is_absolute()) throw GraderFault("there is no place for the cache: set XDG_CACHE_HOME or HOME");
  root /= "warpgrade";
  std::error_code error;
  // The cache holds expected outputs and the reference's code.
  if (fs::create_directories(root, error)) fs::permissions(root, fs::perms::owner_all, error);
  if (!error) fs::create_directories(root / section, error);
  if (error) {
    throw GraderFault(
        fmt::format("cannot create the cache in {}: {}; set XDG_CACHE_HOME to a writable folder",
                    root.string(), error.message()));
  }
  return fs::canonical(root / section);
}

}  // namespace warpgrade
