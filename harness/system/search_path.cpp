// Apart from files.cpp, so that the drivers and the simulator need not load Boost.Filesystem.
#include <unistd.h>

#include <algorithm>
#include <utility>

#include <boost/process/search_path.hpp>

#include "system/files.hpp"

namespace warpgrade {

std::optional<fs::path> find_on_path(std::string_view name) {
  if (name.find('/') != std::string_view::npos) {
    const fs::path path = fs::absolute(name);
    return access(path.c_str(), X_OK) == 0 ? std::optional(path) : std::nullopt;
  }
  auto folders = boost::this_process::path();
  std::erase(folders, "");  // an empty entry means the current folder, which may be a student's
  const auto found = boost::process::search_path(std::string(name), folders);
  return found.empty() ? std::nullopt : std::optional(fs::absolute(found.string()));
}

}  // namespace warpgrade
