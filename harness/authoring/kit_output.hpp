// Writes a kit or an autograder as a folder or a zip. It replaces only an earlier one for the same platform
// that nobody has worked in, so what students get can never turn into what holds the hidden cases.
#pragma once

#include "task/task.hpp"

namespace warpgrade {

// The record that marks an autograder's files as one, to add to them. A students' kit has a record of its
// own.
Sources autograder_record(std::string_view platform, const Sources& files);

// These throw InputError if something else is in the way.
void write_kit_folder(const fs::path& folder, const Sources& files);
// Each name in the zip starts with `top`.
void write_kit_zip(const fs::path& zip, const fs::path& top, const Sources& files);

}  // namespace warpgrade
