// Which blocks stand for a grid, and what their work says of the whole. All of it is arithmetic on counts, so
// a sample is the same on every machine.
#pragma once

#include <map>
#include <vector>

#include "simulator/machine/lanes.hpp"

namespace warpgrade::sim {

using BlockNumbers = std::vector<std::uint64_t>;

// One block from each of `count` equal parts of [first, end), in ascending order. The place within a part
// varies, so that the sample does not fall into one column of a grid.
BlockNumbers spread_blocks(std::uint64_t first, std::uint64_t end, std::uint64_t count);

// The last block, the other corners, and then the middle of each edge and face: where guards matter.
BlockNumbers edge_blocks(const Dim3& grid);

// A block in the middle and the next along each axis, which show what neighbours share.
BlockNumbers middle_blocks(const Dim3& grid);

struct MeanWork {
  double mean = 0;
  double error = 0;  // the standard error of the mean, as a share of it
};

// `work` has the instructions of blocks that were spread evenly, by their numbers.
MeanWork mean_work(const std::map<std::uint64_t, std::uint64_t>& work);

}  // namespace warpgrade::sim
