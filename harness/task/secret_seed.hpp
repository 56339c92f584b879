// The course's secret seed. Hidden and timed cases draw their inputs from it, so that the spec alone does not
// give them away.
#pragma once

#include "system/files.hpp"

namespace warpgrade {

// `folder` is a course or lies in one; a task outside any course keeps the seed in its own folder.
fs::path secret_seed_path(const fs::path& folder);
// Empty if there is none.
std::string read_secret_seed(const fs::path& folder);
// Makes one unless it is there. Throws GraderFault if it cannot be written.
std::string ensure_secret_seed(const fs::path& folder);

}  // namespace warpgrade
