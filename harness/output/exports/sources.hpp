// Writes students' files out of the gradebook, byte for byte.
#pragma once

#include "output/exports/selection.hpp"

namespace warpgrade {

// Each student's own files in a folder of their own, and a team's once. Returns the number of folders. Both
// throw InputError unless `folder` is empty or new.
std::size_t export_sources(const Selection& selection, const fs::path& folder);
void write_sources(const Sources& sources, const fs::path& folder);

}  // namespace warpgrade
