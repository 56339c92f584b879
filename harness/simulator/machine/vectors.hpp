// Code that works on all 32 lanes is written once, as plain loops, and compiled twice: for the processor's
// wide vector instructions and portably. The choice is made at run time, and changes no result.
#pragma once

#include <algorithm>

#include "simulator/machine/lanes.hpp"

namespace warpgrade::sim {

// False if the processor lacks them, or WARPGRADE_SIMD is "off". Tests set it.
extern bool uses_wide_vectors;

template <auto function, typename = decltype(function)>
struct Compiled;

// Each form holds all that `function` calls, but for what is marked noinline.
template <auto function, typename R, typename... A>
struct Compiled<function, R (*)(A...)> {
  [[gnu::flatten, gnu::noinline]] static R portable(A... arguments) { return function(arguments...); }

#if defined(__x86_64__)
  [[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,popcnt")]]
#endif
  static R
  wide(A... arguments) {
    return function(arguments...);
  }
};

template <auto function>
auto fastest() {
  return uses_wide_vectors ? Compiled<function>::wide : Compiled<function>::portable;
}

// Makes a mask of a test on each lane's number. The test must have no branch and no effect.
template <typename Test>
Mask lanes_where(Test test) {
  Mask mask = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) mask |= only_if(test(lane), lane_bits[lane]);
  return mask;
}

// Visits the lanes in order. A whole warp takes a loop of fixed length, which the compiler can vectorise.
template <typename Visit>
void for_lanes(Mask lanes, Visit visit) {
  if (lanes == all_lanes) {
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < warp_size; ++lane) visit(lane);
  } else {
    for (const unsigned lane : EachLane(lanes)) visit(lane);
  }
}

struct Span {
  std::uint32_t lowest;
  std::uint32_t highest;
};

inline Span span_of(const Offsets& offsets) {
  Span span{~0U, 0};
  for (const std::uint32_t offset : offsets) {
    span.lowest = std::min(span.lowest, offset);
    span.highest = std::max(span.highest, offset);
  }
  return span;
}

// The lanes in which a predicate register is true.
inline Mask true_lanes(const Lanes& predicate) {
  Word mask = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) mask |= (0 - (predicate[lane] & 1)) & lane_bits[lane];
  return static_cast<Mask>(mask);
}

}  // namespace warpgrade::sim
