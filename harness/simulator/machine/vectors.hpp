// Code that works on all 32 lanes is written once, as plain loops, and compiled three times: portably, for
// AVX2 and for AVX-512. The choice is made at run time, and changes no result.
#pragma once

#include <algorithm>

#include "simulator/machine/lanes.hpp"

// For a function that such code calls, which must be compiled with it for the same instructions.
#define LANE_INLINE [[gnu::always_inline]] inline

// Before a loop over lanes whose arrays may be the same one, but never overlap in another way.
#if defined(__clang__)
#define LANES_APART _Pragma("clang loop vectorize(assume_safety) interleave(disable)")
#else
#define LANES_APART _Pragma("GCC ivdep")
#endif

#if defined(__x86_64__)
#define LANES_FOR(instructions) gnu::target("avx2,fma,bmi,bmi2,popcnt" instructions)
#else
#define LANES_FOR(instructions)
#endif

namespace warpgrade::sim {

enum class Vectors : std::uint8_t { portable, avx2, avx512 };

// The widest that the processor has, unless WARPGRADE_SIMD is "off" or "avx2". Tests lower it.
extern Vectors vectors_in_use;

template <auto function, typename = decltype(function)>
struct Compiled;

// Each form holds all that `function` calls, but for what is marked noinline.
template <auto function, typename R, typename... A>
struct Compiled<function, R (*)(A...)> {
  [[gnu::flatten]] static R portable(A... arguments) { return function(arguments...); }
  [[gnu::flatten, LANES_FOR("")]] static R avx2(A... arguments) { return function(arguments...); }
  [[gnu::flatten, LANES_FOR(",avx512f,avx512vl,avx512bw,avx512dq")]] static R avx512(A... arguments) {
    return function(arguments...);
  }

  static constexpr std::array<R (*)(A...), 3> forms = {portable, avx2, avx512};
};

template <auto function>
LANE_INLINE auto fastest() {
  return Compiled<function>::forms[static_cast<std::size_t>(vectors_in_use)];
}

// Makes a mask of a test on each lane's number. The test must have no branch and no effect.
template <typename Test>
LANE_INLINE Mask lanes_where(Test test) {
  Mask mask = 0;
#if defined(__clang__)
#pragma clang loop vectorize(enable)
#endif
  for (unsigned lane = 0; lane < warp_size; ++lane) mask |= only_if(test(lane), lane_bits[lane]);
  return mask;
}

// Visits the lanes in order. A whole warp takes a loop of fixed length, which the compiler can vectorise.
template <typename Visit>
LANE_INLINE void for_lanes(Mask lanes, Visit visit) {
  if (lanes == all_lanes) {
#pragma GCC unroll 32
    for (std::size_t lane = 0; lane < warp_size; ++lane) visit(lane);
  } else {
    for (const unsigned lane : EachLane(lanes)) visit(lane);
  }
}

// All ones if the lane is one of `lanes`.
LANE_INLINE Word all_if(Mask lanes, unsigned lane) {
  return 0 - Word{(Word{lanes} & Word{1} << lane) != 0};
}

LANE_INLINE void write_lanes(Lanes& target, const Lanes& values, Mask lanes) {
  if (lanes == all_lanes) {
    target = values;
    return;
  }
  LANES_APART
  for (unsigned lane = 0; lane < warp_size; ++lane)
    target[lane] ^= (target[lane] ^ values[lane]) & all_if(lanes, lane);
}

// Parts of Offsets and of Lanes, for where compilers do not find the short way by themselves.
using EightOffsets [[gnu::vector_size(32), gnu::may_alias]] = std::uint32_t;
using FourWords [[gnu::vector_size(32), gnu::may_alias]] = Word;

struct Span {
  std::uint32_t lowest;
  std::uint32_t highest;
};

LANE_INLINE Span span_of(const Offsets& offsets) {
  const auto* groups = reinterpret_cast<const EightOffsets*>(offsets.data());
  EightOffsets lowest = groups[0];
  EightOffsets highest = groups[0];
  for (unsigned group = 1; group < warp_size / 8; ++group) {
    lowest = groups[group] < lowest ? groups[group] : lowest;
    highest = groups[group] > highest ? groups[group] : highest;
  }
  Span span{lowest[0], highest[0]};
  for (unsigned lane = 1; lane < 8; ++lane) {
    span.lowest = lowest[lane] < span.lowest ? lowest[lane] : span.lowest;
    span.highest = highest[lane] > span.highest ? highest[lane] : span.highest;
  }
  return span;
}

// The lanes in which a predicate register is true.
LANE_INLINE Mask true_lanes(const Lanes& predicate) {
  Word mask = 0;
  LANES_APART
  for (unsigned lane = 0; lane < warp_size; ++lane) mask |= (predicate[lane] & 1) << lane;
  return static_cast<Mask>(mask);
}

}  // namespace warpgrade::sim
