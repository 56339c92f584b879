// For tests that install and run warpgrade as its users and their platforms do.
#pragma once

#include "tests/support/testing.hpp"

namespace warpgrade::testing {

// As nobody, if the tests run as root.
Words as_ordinary_user(Words words);
bool ordinary_user_has_nvcc();

// The command must succeed.
std::string output_of(const Words& words, const fs::path& folder, const Words& environment = {});

// An environment in which the programs that install things only note their arguments, in folder/installs.
Words mock_installers(const fs::path& folder);

}  // namespace warpgrade::testing
