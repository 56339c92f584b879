// The units that the simulator works in: a warp's 32 lanes, and the words that they hold.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

namespace warpgrade::sim {

inline constexpr unsigned warp_size = 32;

// Every register is a word in each lane. Bits above the type's width mean nothing, so readers extend and
// writers need not.
using Word = std::uint64_t;
struct alignas(64) Lanes : std::array<Word, warp_size> {};

// Where in a region each lane reads or writes.
struct alignas(32) Offsets : std::array<std::uint32_t, warp_size> {};

// One bit a lane.
using Mask = std::uint32_t;
inline constexpr Mask all_lanes = ~Mask{0};

constexpr Mask lane_bit(unsigned lane) {
  return Mask{1} << lane;
}

constexpr bool has_lane(Mask mask, unsigned lane) {
  return ((mask >> lane) & 1) != 0;
}

constexpr unsigned first_lane(Mask mask) {
  return std::countr_zero(mask);
}

constexpr unsigned lane_count(Mask mask) {
  return mask == all_lanes ? warp_size : std::popcount(mask);
}

// for (unsigned lane : EachLane(mask))
class EachLane {
 public:
  constexpr explicit EachLane(Mask mask) : rest_(mask) {}
  constexpr EachLane begin() const { return *this; }
  static constexpr EachLane end() { return EachLane(0); }
  constexpr unsigned operator*() const { return first_lane(rest_); }
  constexpr void operator++() { rest_ &= rest_ - 1; }
  constexpr bool operator==(const EachLane&) const = default;

 private:
  Mask rest_;
};

// For loops that are to become vector code: a table instead of a shift, and a choice without a branch.
alignas(64) inline constexpr std::array<Mask, warp_size> lane_bits = [] {
  std::array<Mask, warp_size> bits{};
  for (unsigned lane = 0; lane < warp_size; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

constexpr std::uint32_t only_if(bool condition, std::uint32_t value) {
  return value & (0 - std::uint32_t{condition});
}

constexpr Word low_bits(unsigned count) {
  return count >= 64 ? ~Word{0} : (Word{1} << count) - 1;
}

template <typename T>
constexpr T from_word(Word word) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(word));
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(word);
  } else if constexpr (std::is_same_v<T, bool>) {
    return (word & 1) != 0;
  } else {
    return static_cast<T>(word);
  }
}

// A GPU's single-precision results have only one NaN.
template <typename T>
constexpr Word to_word(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return std::isnan(value) ? 0x7FFFFFFFU : std::bit_cast<std::uint32_t>(value);
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<Word>(value);
  } else {
    return static_cast<Word>(value);
  }
}

constexpr float without_subnormal(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return std::bit_cast<float>((bits & 0x7F800000U) == 0 ? bits & 0x80000000U : bits);
}

struct Dim3 {
  unsigned x = 1;
  unsigned y = 1;
  unsigned z = 1;

  std::uint64_t volume() const { return std::uint64_t{x} * y * z; }
  unsigned dimensions() const { return z > 1 ? 3 : 1 + static_cast<unsigned>(y > 1); }
  // The coordinates of the element with this number, x running fastest.
  std::array<unsigned, 3> coordinates(std::uint64_t number) const {
    return {static_cast<unsigned>(number % x), static_cast<unsigned>(number / x % y),
            static_cast<unsigned>(number / x / y)};
  }
};

}  // namespace warpgrade::sim
