#include "simulator/profiler/request_shape.hpp"

#include <algorithm>

namespace warpgrade::sim {
namespace {

constexpr unsigned banks = 32;
constexpr unsigned bytes_of_bank = 4;

bool reads_in_pairs(const Offsets& offsets, Mask lanes, unsigned width, unsigned partner) {
  for (const unsigned lane : EachLane(lanes)) {
    if (has_lane(lanes, lane ^ partner) && offsets[lane] / width != offsets[lane ^ partner] / width)
      return false;
  }
  return true;
}

unsigned passes_of_phase(const Offsets& offsets, Mask lanes, unsigned unit_bytes, bool takes_turns) {
  const unsigned shift = std::countr_zero(unit_bytes);
  const unsigned groups = banks * bytes_of_bank / unit_bytes;
  if (lanes == 0) return 0;
  std::uint32_t lowest = ~std::uint32_t{0};
  std::uint32_t highest = 0;
  for (const unsigned lane : EachLane(lanes)) {
    lowest = std::min(lowest, offsets[lane] >> shift);
    highest = std::max(highest, offsets[lane] >> shift);
  }
  if (!takes_turns && highest - lowest < groups) return 1;
  std::array<std::array<std::uint32_t, warp_size>, banks> queues;  // NOLINT: `lengths` says what is set
  std::array<unsigned, banks> lengths{};
  unsigned longest = 0;
  for (const unsigned lane : EachLane(lanes)) {
    const std::uint32_t unit = offsets[lane] >> shift;
    const unsigned group = unit & (groups - 1);
    std::uint32_t* const end = queues[group].data() + lengths[group];
    if (!takes_turns && std::find(queues[group].data(), end, unit) != end) continue;
    *end = unit;
    longest = std::max(longest, ++lengths[group]);
  }
  return longest;
}

}  // namespace

BankPasses count_bank_passes(const Offsets& offsets, Mask lanes, unsigned width, BankUse use) {
  const unsigned unit_bytes = std::clamp(std::bit_floor(width), bytes_of_bank, 4 * bytes_of_bank);
  unsigned lanes_in_phase = banks * bytes_of_bank / unit_bytes;
  if (use == BankUse::shared_load && unit_bytes > bytes_of_bank &&
      (reads_in_pairs(offsets, lanes, unit_bytes, 1) || reads_in_pairs(offsets, lanes, unit_bytes, 2)))
    lanes_in_phase *= 2;
  BankPasses passes;
  for (unsigned first = 0; first < warp_size; first += lanes_in_phase) {
    const Mask phase = lanes & static_cast<Mask>(low_bits(lanes_in_phase) << first);
    passes.taken += passes_of_phase(offsets, phase, unit_bytes, use == BankUse::atomic);
    passes.needed += phase != 0 ? 1 : 0;
  }
  return passes;
}

std::span<const std::uint32_t> sorted_offsets(const Offsets& offsets, Mask lanes, Offsets& room) {
  std::uint32_t* end = room.data();
  for (const unsigned lane : EachLane(lanes)) *end++ = offsets[lane];
  if (!std::is_sorted(room.data(), end)) std::sort(room.data(), end);
  return {room.data(), end};
}

unsigned count_units(std::span<const std::uint32_t> sorted, unsigned unit_bytes) {
  unsigned count = sorted.empty() ? 0 : 1;
  for (std::size_t index = 1; index < sorted.size(); ++index)
    count += (sorted[index] ^ sorted[index - 1]) >= unit_bytes ? 1 : 0;
  return count;
}

unsigned most_alike(std::span<const std::uint32_t> sorted) {
  unsigned most = 0;
  for (std::size_t index = 0; index + most < sorted.size();) {
    if (sorted[index] == sorted[index + most]) {
      ++most;
    } else {
      ++index;
    }
  }
  return most;
}

// Rows and columns of a block give a few different steps from lane to lane, and a gather gives many.
bool is_irregular(const Offsets& offsets, Mask lanes) {
  std::array<std::uint32_t, 6> steps{};
  std::size_t known = 0;
  std::uint32_t previous = offsets[first_lane(lanes)];
  for (const unsigned lane : EachLane(lanes)) {
    const std::uint32_t step = offsets[lane] - previous;
    previous = offsets[lane];
    if (std::find(steps.begin(), steps.begin() + known, step) != steps.begin() + known) continue;
    if (known == steps.size()) return true;
    steps[known++] = step;
  }
  return false;
}

}  // namespace warpgrade::sim
