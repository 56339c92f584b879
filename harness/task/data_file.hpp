// Reads the values of a buffer from a file.
#pragma once

#include "protocol/scalar.hpp"
#include "system/files.hpp"

namespace warpgrade {

// The values as bytes. A .bin or .raw file holds just those. Any other is text: numbers with spaces, commas,
// semicolons or line breaks between them, and comments after '#'. Throws InputError.
std::string read_data_file(const fs::path& file, Scalar type);

}  // namespace warpgrade
