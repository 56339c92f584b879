// What the shell offers for the word being typed. share/bash-completion asks for it with "warpgrade
// --complete".
#pragma once

#include "cli/subcommand.hpp"

namespace warpgrade::cli {

// `words` follow the program's name, and end with the unfinished one. Without candidates the shell offers
// files.
std::vector<std::string> completions(const std::vector<Subcommand>& commands,
                                     const std::vector<std::string>& words);

}  // namespace warpgrade::cli
