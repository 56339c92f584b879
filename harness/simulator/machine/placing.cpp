#include "simulator/machine/placing.hpp"

namespace warpgrade::sim {
namespace {

LANE_INLINE bool within_bounds(const Access& access, const Bounds& bounds, Word all_offsets) {
  const Word strays =
      ((all_offsets >> 32) & bounds.upper_bits) | ((all_offsets | bounds.base) & (access.width - 1));
  return strays == 0 && access.span.highest <= bounds.last;
}

// The distance from each lane's address to the next, if that is the same in every group of eight, and is none
// or the width.
LANE_INLINE std::optional<std::uint32_t> step_in_eights(const Lanes& addresses, unsigned width,
                                                        const Bounds& bounds) {
  const auto step = static_cast<std::uint32_t>(addresses[1] - addresses[0]);
  if (step != 0 && step != width) return std::nullopt;
  const auto* fours = reinterpret_cast<const FourWords*>(addresses.data());
  const FourWords steps = FourWords{0, 1, 2, 3} * step;
  FourWords strays{};
  for (std::size_t group = 0; group < warp_size / 8; ++group) {
    const FourWords expected = steps + addresses[8 * group];
    strays |= (fours[2 * group] ^ expected) | (fours[2 * group + 1] ^ (expected + 4 * Word{step}));
  }
  strays &= Word{bounds.upper_bits} << 32 | low_bits(32);
  if ((strays[0] | strays[1] | strays[2] | strays[3]) != 0) return std::nullopt;
  return step;
}

LANE_INLINE bool place_in_eights(Access& access, const Lanes& addresses, const Bounds& bounds,
                                 std::uint32_t step) {
  auto* groups = reinterpret_cast<EightOffsets*>(access.offsets.data());
  const EightOffsets steps = EightOffsets{0, 1, 2, 3, 4, 5, 6, 7} * step;
  const auto start = static_cast<std::uint32_t>(addresses[0] + bounds.shift);
  Word all_offsets = 0;
  std::uint32_t lowest = start;
  std::uint32_t highest = start;
  std::uint32_t leaps = 0;
  for (unsigned group = 0; group < warp_size / 8; ++group) {
    const Word whole = addresses[8 * group] + bounds.shift;
    const auto first = static_cast<std::uint32_t>(whole);
    all_offsets |= whole;
    lowest = first < lowest ? first : lowest;
    highest = first > highest ? first : highest;
    leaps |= first - start - 8 * group * step;
    groups[group] = steps + first;
  }
  access.span = {lowest, highest + 7 * step};
  access.in_eights = step == 0 ? Pattern::uniform : Pattern::contiguous;
  access.pattern = leaps == 0 ? access.in_eights : Pattern::scattered;
  return access.span.highest >= highest && within_bounds(access, bounds, all_offsets);
}

LANE_INLINE void describe_scattered(Access& access) {
  access.span = span_of(access.offsets);
  access.pattern = access.in_eights =
      access.span.lowest == access.span.highest ? Pattern::uniform : Pattern::scattered;
}

LANE_INLINE bool place_all_lanes(Access& access, const Lanes& addresses, const Bounds& bounds,
                                 Mask candidates) {
  access.lanes = candidates;
  if (candidates == all_lanes) {
    if (const auto step = step_in_eights(addresses, access.width, bounds))
      return place_in_eights(access, addresses, bounds, *step);
  }
  const Word shift = bounds.shift;
  const Word leader = addresses[first_lane(candidates)];
  std::uint32_t* offsets = access.offsets.data();
  Word all_offsets = 0;
  LANES_APART
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const Word whole = (leader ^ ((addresses[lane] ^ leader) & all_if(candidates, lane))) + shift;
    all_offsets |= whole;
    offsets[lane] = static_cast<std::uint32_t>(whole);
  }
  describe_scattered(access);
  return within_bounds(access, bounds, all_offsets);
}

LANE_INLINE void place_each_lane(Access& access, const Lanes& addresses, const Bounds& given,
                                 Mask candidates) {
  const Bounds bounds = given;
  const std::uint32_t misalignment = access.width - 1;
  Offsets offsets;
  const Mask lanes = candidates & lanes_where([&](unsigned lane) {
                       const Word whole = addresses[lane] + bounds.shift;
                       const std::uint32_t offset = offsets[lane] = static_cast<std::uint32_t>(whole);
                       const std::uint32_t stray =
                           (static_cast<std::uint32_t>(whole >> 32) & bounds.upper_bits) |
                           ((offset + bounds.base) & misalignment);
                       return (stray == 0) & (offset <= bounds.last);
                     });
  const auto first = static_cast<std::uint32_t>(addresses[first_lane(candidates)] + bounds.shift);
  const auto stack_bytes = static_cast<std::uint32_t>(
      access.region->kind == RegionKind::local ? access.warp.stack.offset_of(1, 0) : 0);
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    access.offsets[lane] =
        (first ^ only_if((lanes & lane_bits[lane]) != 0, offsets[lane] ^ first)) + lane * stack_bytes;
  }
  access.lanes = lanes;
  describe_scattered(access);
}

}  // namespace

bool place_all(Access& access, const Lanes& addresses, const Bounds& bounds, Mask candidates) {
  return fastest<place_all_lanes>()(access, addresses, bounds, candidates);
}

void place_each(Access& access, const Lanes& addresses, const Bounds& bounds, Mask candidates) {
  fastest<place_each_lane>()(access, addresses, bounds, candidates);
}

}  // namespace warpgrade::sim
