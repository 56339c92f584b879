#include "simulator/profiler/array_use.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "simulator/profiler/request_shape.hpp"

namespace warpgrade::sim {

void ArrayObservation::Updates::add(std::uint64_t block, double amount) {
  count += amount;
  blocks += std::exchange(last_block, block) != block ? 1 : 0;
}

void ArrayObservation::note_access(std::uint64_t block, std::uint32_t lowest, std::uint32_t end) {
  BlockPart& part = parts_[block];
  part.lowest = std::min(part.lowest, lowest);
  part.end = std::max(part.end, end);
}

unsigned ArrayObservation::note_atomics(std::uint64_t block, std::span<const std::uint32_t> sorted,
                                        bool on_floats) {
  // What is updated more often than others shows long before the table is this large.
  constexpr std::size_t most_addresses = 1 << 14;
  use_.has_float_atomics |= on_floats;
  anywhere_.add(block, 1);
  unsigned updates = 0;
  for (std::size_t begin = 0, end = 0; begin < sorted.size(); begin = end) {
    while (end < sorted.size() && sorted[end] / sector_size == sorted[begin] / sector_size) ++end;
    const unsigned turns = most_alike(sorted.subspan(begin, end - begin));
    segments_[sorted[begin] / segment_size].add(block, turns);
    updates += turns;
  }
  for (const std::uint32_t offset : sorted) {
    if (addresses_.size() < most_addresses || addresses_.contains(offset)) addresses_[offset].add(block, 1);
  }
  return updates;
}

void ArrayObservation::note_bursts(std::uint64_t block, std::vector<std::uint32_t> bursts) {
  if (!bursts.empty()) parts_[block].bursts = std::move(bursts);
}

double ArrayObservation::bursts_in_common(const BlockPart& own, const BlockPart& neighbour) {
  const std::vector<std::uint32_t>& bursts = own.bursts;
  const double shift = std::abs(static_cast<double>(neighbour.lowest) - own.lowest);
  double common = 0;
  // Narrow blocks share all or nothing, by where a burst happens to end. What counts is the average.
  if (shift > 0 && shift < burst_size) {
    for (std::size_t index = 0; index < bursts.size(); ++index) {
      const bool ends_run = index + 1 == bursts.size() || bursts[index + 1] != bursts[index] + 1;
      common += ends_run ? 1 - shift / burst_size : 1;
    }
    return common;
  }
  for (const std::uint32_t burst : bursts)
    common += std::ranges::binary_search(neighbour.bursts, burst) ? 1 : 0;
  return common;
}

double ArrayObservation::overlap_along(const Dim3& grid, unsigned axis) const {
  const std::array<std::uint64_t, 3> steps = {1, grid.x, std::uint64_t{grid.x} * grid.y};
  const std::array sizes = {grid.x, grid.y, grid.z};
  double common = 0;
  double all = 0;
  for (const auto& [block, part] : parts_) {
    const auto next = parts_.find(block + steps[axis]);
    if (grid.coordinates(block)[axis] + 1 == sizes[axis] || next == parts_.end() ||
        next->second.bursts.empty())
      continue;
    common += bursts_in_common(part, next->second);
    all += static_cast<double>(part.bursts.size());
  }
  return all > 0 ? common / all : 0;
}

// What most blocks of the sample update, the others update too.
double ArrayObservation::busiest(const UpdatesByPlace& places, double scale) const {
  double most = 0;
  for (const auto& [place, updates] : places)
    most = std::max(most, updates.count * (3 * updates.blocks > 2 * anywhere_.blocks ? scale : 1));
  return most;
}

ArrayUse ArrayObservation::conclude(const Dim3& grid, double scale) const {
  ArrayUse use = use_;
  BlockPart whole;
  for (const auto& [block, part] : parts_) {
    whole.lowest = std::min(whole.lowest, part.lowest);
    whole.end = std::max(whole.end, part.end);
    use.block_bytes += (static_cast<double>(part.end) - part.lowest) / static_cast<double>(parts_.size());
  }
  if (!parts_.empty()) use.bytes = whole.end - whole.lowest;
  // Each block has a stack of its own.
  if (use.is_local) use.bytes *= static_cast<double>(grid.volume());
  for (unsigned axis = 0; axis < use.overlap.size() && !use.is_local; ++axis)
    use.overlap[axis] = overlap_along(grid, axis);
  use.busiest_segment_updates = busiest(segments_, scale);
  use.busiest_address_updates = busiest(addresses_, scale);
  return use;
}

}  // namespace warpgrade::sim
