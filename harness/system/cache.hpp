// Keeps the cache below its size limit. cache_folder() in locations.hpp gives a place in it.
#pragma once

#include <cstdint>

#include "system/files.hpp"

namespace warpgrade {

inline constexpr std::uint64_t default_cache_bytes = 5'000'000'000;

// Removes the least recently used entries until the rest fit, and returns the bytes that are left. The files
// of a section whose names agree up to the first dot are one entry.
std::uint64_t trim_cache(const fs::path& root, std::uint64_t most_bytes);

// For a command that has ended. Trims the cache if this process has used it and no other is using it. A limit
// of 0 is no limit. It never throws, since a command's result does not depend on it.
void release_cache(std::uint64_t most_bytes);

}  // namespace warpgrade
