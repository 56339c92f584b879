// Recognises a compile that failed because this machine has only part of NVIDIA's toolkit.
#pragma once

#include <optional>
#include <string>

namespace warpgrade {

// The header of NVIDIA's that a line of the compiler's log says is missing, if it does. A misspelt name is
// not one of these, and stays the student's error.
std::optional<std::string> missing_toolkit_header(const std::string& log_line);
// Names the package that has such a header.
std::string how_to_install(const std::string& header);

}  // namespace warpgrade
