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

// Takes the result of those lanes from the warp's scratch register, and propagates.
void keep_some_lanes(Warp& warp, const Instruction& instruction, Mask lanes, std::size_t sources);

// Makes the result undefined in the lanes where any of the first `sources` operands is, and defined in the
// others.
LANE_INLINE void propagate(Warp& warp, const Instruction& instruction, Register result, Mask lanes,
                           std::size_t sources) {
  Mask undefined = 0;
  if (sources > 0) undefined |= warp.undefined(instruction.in[0]);
  if (sources > 1) undefined |= warp.undefined(instruction.in[1]);
  for (std::size_t index = 2; index < sources; ++index) undefined |= warp.undefined(instruction.in[index]);
  if ((undefined & lanes) == 0) return warp.set_defined(result, lanes);
  trace_undefined_sources(warp, instruction, result, lanes, sources);
}

// Gives the lanes of the result one defined value.
LANE_INLINE void write_uniform(Warp& warp, const Instruction& instruction, Mask lanes, Word value) {
  Lanes& result = warp[instruction.out[0]];
  if (lanes == all_lanes) {
    for (Word& lane : result) lane = value;
  } else {
    Lanes values;
    for (Word& lane : values) lane = value;
    write_lanes(result, values, lanes);
  }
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

  // Computes all 32 lanes, active or not, in a loop that the compiler turns into vector code. Where all types
  // have 32 bits it computes the meaningless upper half of each word too, which is quicker than to skip it.
  template <std::size_t... index>
  LANE_INLINE static void compute_all(Warp& warp, const Instruction& instruction, Lanes& results,
                                      std::index_sequence<index...> /*positions*/) {
    using Plain = std::conditional_t<sizeof(R) == 4 && ((sizeof(A) == 4) && ...), std::uint32_t, Word>;
    struct [[gnu::may_alias]] Part {
      Plain bits;
    };
    const Instruction constant = instruction;
    const std::array sources = {reinterpret_cast<const Part*>(warp[constant.in[index]].data())...};
    Part* parts = reinterpret_cast<Part*>(results.data());
    LANES_APART
    for (std::size_t at = 0; at < sizeof(Lanes) / sizeof(Part); ++at)
      parts[at].bits =
          static_cast<Plain>(to_word(meaning(constant, from_word<A>(sources[index][at].bits)...)));
  }

  LANE_INLINE static void all(Warp& warp, const Instruction& instruction, Mask lanes) {
    Lanes& result = warp[instruction.out[0]];
    compute_all(warp, instruction, lanes == all_lanes ? result : warp.scratch(),
                std::index_sequence_for<A...>{});
    if (lanes != all_lanes) return keep_some_lanes(warp, instruction, lanes, sizeof...(A));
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
