// Makes a handler of a function on one lane's values: R meaning(const Instruction&, A...).
// The arguments are in[0], in[1]... and the result goes to out[0], undefined wherever an argument is.
#pragma once

#include <cstring>
#include <utility>

#include "sim/isa/opcodes.hpp"
#include "sim/machine/warp.hpp"

namespace warpgrade::sim {

// Whether to use the processor's wide vector instructions. WARPGRADE_SIMD=off forbids it; the results are the
// same.
bool has_wide_vectors();

void trace_undefined_sources(Warp& warp, const Instruction& instruction, Register result, Mask lanes,
                             std::size_t sources);

// Makes the result undefined in the lanes where any of the first `sources` operands is, and defined in the
// others.
inline void propagate(Warp& warp, const Instruction& instruction, Register result, Mask lanes,
                      std::size_t sources) {
  Mask undefined = 0;
  for (std::size_t index = 0; index < sources; ++index) undefined |= warp.undefined(instruction.in[index]);
  if ((undefined & lanes) == 0) return warp.set_defined(result, lanes);
  trace_undefined_sources(warp, instruction, result, lanes, sources);
}

inline void write_lanes(Lanes& target, const Lanes& values, Mask lanes) {
  if (lanes == all_lanes) {
    for (unsigned lane = 0; lane < warp_size; ++lane) target[lane] = values[lane];
  } else {
    for (const unsigned lane : EachLane(lanes)) target[lane] = values[lane];
  }
}

template <auto meaning, typename = decltype(meaning)>
struct Lanewise;

template <auto meaning, typename R, typename... A>
struct Lanewise<meaning, R (*)(const Instruction&, A...)> {
  template <std::size_t... index>
  static Word apply(Warp& warp, const Instruction& instruction, unsigned lane,
                    std::index_sequence<index...> /*positions*/) {
    return to_word(meaning(instruction, from_word<A>(warp[instruction.in[index]][lane])...));
  }

  static void some(Warp& warp, const Instruction& instruction, Mask lanes) {
    Lanes& result = warp[instruction.out[0]];
    for (const unsigned lane : EachLane(lanes))
      result[lane] = apply(warp, instruction, lane, std::index_sequence_for<A...>{});
    propagate(warp, instruction, instruction.out[0], lanes, sizeof...(A));
  }

  // Computes all 32 lanes, active or not, in a loop that the compiler turns into vector code.
  [[gnu::flatten]] static void all(Warp& warp, const Instruction& instruction, Mask lanes) {
    Lanes results;
    for (unsigned lane = 0; lane < warp_size; ++lane)
      results[lane] = apply(warp, instruction, lane, std::index_sequence_for<A...>{});
    write_lanes(warp[instruction.out[0]], results, lanes);
    propagate(warp, instruction, instruction.out[0], lanes, sizeof...(A));
  }

#if defined(__x86_64__)
  [[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,popcnt")]]
#endif
  static void
  all_wide(Warp& warp, const Instruction& instruction, Mask lanes) {
    all(warp, instruction, lanes);
  }
};

// For meanings that are rare or costly.
template <auto meaning>
constexpr Handler per_lane = Lanewise<meaning>::some;

// For cheap meanings that accept any bits.
template <auto meaning>
Handler vectorised() {
  return has_wide_vectors() ? Lanewise<meaning>::all_wide : Lanewise<meaning>::all;
}

// The decode function of an opcode that has one type, no other modifier, and a meaning for every width.
template <auto meaning, std::size_t sources>
void decode_simple(Decoder& decoder) {
  decoder.set_type();
  decoder.set_operands(sources);
  decoder->run = per_lane<meaning>;
}

template <auto meaning, std::size_t sources>
void decode_vectorised(Decoder& decoder) {
  decoder.set_type();
  decoder.set_operands(sources);
  decoder->run = vectorised<meaning>();
}

}  // namespace warpgrade::sim
