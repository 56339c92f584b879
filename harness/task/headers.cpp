#include "task/headers.hpp"

#include <set>

namespace warpgrade {

std::vector<std::string> include_flags(const Sources& headers, const fs::path& root) {
  // A folder sorts before those inside it, so the longest ending of a name is tried first.
  std::set<fs::path> folders;
  for (const auto& header : headers) {
    for (fs::path path = header.first; path.has_parent_path(); path = path.parent_path())
      folders.insert(path.parent_path());
  }
  std::vector<std::string> flags = {"-I" + root.string()};
  for (const fs::path& folder : folders) flags.push_back("-I" + (root / folder).string());
  return flags;
}

}  // namespace warpgrade
