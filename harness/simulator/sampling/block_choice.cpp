#include "simulator/sampling/block_choice.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace warpgrade::sim {
namespace {

std::uint64_t block_at(const Dim3& grid, std::uint64_t x, std::uint64_t y, std::uint64_t z) {
  return (z * grid.y + y) * grid.x + x;
}

void add_new_block(BlockNumbers& blocks, std::uint64_t block) {
  if (std::ranges::count(blocks, block) == 0) blocks.push_back(block);
}

}  // namespace

BlockNumbers spread_blocks(std::uint64_t first, std::uint64_t end, std::uint64_t count) {
  const std::uint64_t size = end - first;
  count = std::min(count, size);
  // The standard fixes this engine's numbers.
  std::mt19937_64 engine(size + count);
  const auto start_of = [&](std::uint64_t part) { return size / count * part + size % count * part / count; };
  BlockNumbers blocks;
  for (std::uint64_t part = 0; part < count; ++part)
    blocks.push_back(first + start_of(part) + engine() % (start_of(part + 1) - start_of(part)));
  return blocks;
}

BlockNumbers edge_blocks(const Dim3& grid) {
  BlockNumbers blocks;
  for (const unsigned choices : {2U, 3U}) {
    const auto along = [](unsigned size, unsigned choice) {
      return std::array<std::uint64_t, 3>{size - 1, 0, size / 2}[choice];
    };
    for (unsigned code = 0; code < choices * choices * choices; ++code) {
      add_new_block(blocks,
                    block_at(grid, along(grid.x, code % choices), along(grid.y, code / choices % choices),
                             along(grid.z, code / choices / choices)));
    }
  }
  return blocks;
}

BlockNumbers middle_blocks(const Dim3& grid) {
  const std::uint64_t x = (grid.x - 1) / 2;
  const std::uint64_t y = (grid.y - 1) / 2;
  const std::uint64_t z = (grid.z - 1) / 2;
  BlockNumbers blocks = {block_at(grid, x, y, z)};
  if (grid.x > 1) blocks.push_back(block_at(grid, x + 1, y, z));
  if (grid.y > 1) blocks.push_back(block_at(grid, x, y + 1, z));
  if (grid.z > 1) blocks.push_back(block_at(grid, x, y, z + 1));
  return blocks;
}

// A trend across the grid does an even spread no harm, so the variance is taken from the differences between
// successive blocks.
MeanWork mean_work(const std::map<std::uint64_t, std::uint64_t>& work) {
  if (work.empty()) return {};
  double sum = 0;
  double squares = 0;
  auto previous = static_cast<double>(work.begin()->second);
  for (const auto& block : work) {
    const auto own = static_cast<double>(block.second);
    sum += own;
    squares += (own - previous) * (own - previous);
    previous = own;
  }
  const auto count = static_cast<double>(work.size());
  if (work.size() == 1 || sum == 0) return {sum};
  return {sum / count, std::sqrt(squares / (2 * (count - 1)) / count) / (sum / count)};
}

}  // namespace warpgrade::sim
