// Makes a zip or a tar in memory.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "system/files.hpp"

namespace warpgrade {

enum class ArchiveFormat : std::uint8_t { zip, tar };

// `files` are contents by UTF-8 name, and go below the folder `top`. Scripts are made executable. Throws
// GraderFault.
std::string make_archive(ArchiveFormat format, const fs::path& top,
                         const std::map<std::string, std::string>& files);

}  // namespace warpgrade
