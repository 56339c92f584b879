// The symbols of an object file, an archive of them or a shared object.
#pragma once

#include <string>
#include <vector>

#include "system/files.hpp"

namespace warpgrade {

struct Symbols {
  std::vector<std::string> functions;  // defined, and visible outside their file
  std::vector<std::string> weak;       // functions and variables; inline functions and templates give them
  std::vector<std::string> local_functions;
  std::vector<std::string> undefined;
};

void add_symbols(const fs::path& file, Symbols& symbols);

}  // namespace warpgrade
