// Makes a handler of a function on one lane's values: R meaning(const Instruction&, A...).
// The arguments are in[0], in[1]... and the result goes to out[0], undefined wherever an argument is.
#pragma once

#include <cstring>
#include <utility>

#include "simulator/isa/opcodes.hpp"
#include "simulator/machine/warp.hpp"

namespace warpgrade::sim {

void trace_undefined_sources(Warp& warp, const Instruction& instruction, Register result, Mask lanes,
                             std::size_t sources);

// Makes the result undefined in the lanes where any of the first `sources` operands is, and defined in the
// others.
inline void propagate(Warp& warp, const Instruction& instruction, Register result, Mask lanes,
                      std::size_t sources) {
  Mask undefined = 0;
#pragma GCC unroll 4
  for (std::size_t index = 0; index < sources; ++index) undefined |= warp.undefined(instruction.in[index]);
  if ((undefined & lanes) == 0) return warp.set_defined(result, lanes);
  trace_undefined_sources(warp, instruction, result, lanes, sources);
}

inline void write_lanes(Lanes& target, const Lanes& values, Mask lanes) {
  if (lanes == all_lanes) {
    target = values;
  } else {
    for (const unsigned lane : EachLane(lanes)) target[lane] = values[lane];
  }
}

// Gives the lanes of the result one defined value.
inline void write_uniform(Warp& warp, const Instruction& instruction, Mask lanes, Word value) {
  Lanes& result = warp[instruction.out[0]];
  for_lanes(lanes, [&](std::size_t lane) { result[lane] = value; });
  warp.set_defined(instruction.out[0], lanes);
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
  template <std::size_t... index>
  static void compute_all(Warp& warp, const Instruction& instruction, Lanes& results,
                          std::index_sequence<index...> /*positions*/) {
    const Instruction constant = instruction;
    const std::array<const Word*, sizeof...(A)> sources = {warp[constant.in[index]].data()...};
    // The results may replace a source, but each only in its own lane.
#if !defined(__clang__)
#pragma GCC ivdep
#endif
    for (std::size_t lane = 0; lane < warp_size; ++lane)
      results[lane] = to_word(meaning(constant, from_word<A>(sources[index][lane])...));
  }

  static void all(Warp& warp, const Instruction& instruction, Mask lanes) {
    Lanes spare;
    Lanes& result = warp[instruction.out[0]];
    compute_all(warp, instruction, lanes == all_lanes ? result : spare, std::index_sequence_for<A...>{});
    if (lanes != all_lanes) write_lanes(result, spare, lanes);
    propagate(warp, instruction, instruction.out[0], lanes, sizeof...(A));
  }
};

// For meanings that are rare or costly.
template <auto meaning>
constexpr Handler per_lane = Lanewise<meaning>::some;

// For cheap meanings that accept any bits.
template <auto meaning>
Handler vectorised() {
  return fastest<Lanewise<meaning>::all>();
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
