// Files that go into a sandbox's folder, and that come back out of it.
#pragma once

#include <map>

#include "system/files.hpp"

namespace warpgrade {

// Like write_file for a new file, which may then be executed.
void write_program(const fs::path& path, std::string_view content);

// The content of a file that a sandbox has left in its folder, once nothing of the sandbox is running. There
// is none unless it is a plain file inside the folder: a link could lead to an answer, and a pipe would never
// end.
std::optional<std::string> read_left_file(const fs::path& folder, const fs::path& name);

// Several files as one string, and back. A damaged string gives nothing.
std::string pack_files(const std::map<std::string, std::string>& files);
std::optional<std::map<std::string, std::string>> unpack_files(std::string_view packed);

}  // namespace warpgrade
