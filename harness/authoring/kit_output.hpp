// Writes a kit as a folder or a zip, and replaces nothing but an earlier kit that nobody has worked in.
#pragma once

#include "task/task.hpp"

namespace warpgrade {

// These throw InputError if something else is in the way.
void write_kit_folder(const fs::path& folder, const Sources& files);
// Each name in the zip starts with `top`. Scripts are marked executable.
void write_kit_zip(const fs::path& zip, const fs::path& top, const Sources& files);

}  // namespace warpgrade
