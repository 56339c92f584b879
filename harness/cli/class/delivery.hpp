// Output that is too large to hold in memory, to the file named by -o or to standard output.
#pragma once

#include "cli/subcommand.hpp"
#include "output/exports/selection.hpp"

namespace warpgrade::cli {

// Nothing is delivered unless `write` returns.
void deliver_in_pieces(const Options& options, const std::function<void(const Sink&)>& write);

}  // namespace warpgrade::cli
