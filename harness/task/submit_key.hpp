// Reads `submit`, the names of the files that a task takes from an upload.
#pragma once

#include "task/spec_reader.hpp"

namespace warpgrade {

std::vector<std::string> read_submit(const SpecValue& list);

}  // namespace warpgrade
