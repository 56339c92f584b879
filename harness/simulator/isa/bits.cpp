// Logic, shifts and bit fields.
#include <algorithm>

#include "simulator/isa/lanewise.hpp"

namespace warpgrade::sim {
namespace {

using Count = std::uint32_t;

constexpr Word not_found = 0xFFFFFFFF;

Word both(In /*in*/, Word a, Word b) {
  return a & b;
}
Word either(In /*in*/, Word a, Word b) {
  return a | b;
}
Word differing(In /*in*/, Word a, Word b) {
  return a ^ b;
}
Word inverted(In /*in*/, Word a) {
  return ~a;
}
bool is_zero(In in, Word a) {
  return (a & in.value_mask) == 0;
}
int set_bits(In in, Word a) {
  return std::popcount(a & in.value_mask);
}
Word leading_zeros(In in, Word a) {
  return in.bits() - std::bit_width(a & in.value_mask);
}
Word shifted_left(In /*in*/, Word a, Word by) {
  return (by & low_bits(32)) < 64 ? a << (by & low_bits(32)) : 0;
}

Word shifted_right(In in, Word a, Count by) {
  const Word fill = (a & in.sign_bit) != 0 ? ~Word{0} : 0;
  return (by < 64 ? (in.extend(a) ^ fill) >> by : 0) ^ fill;
}

Count word_shifted_right(In in, Count a, Count by) {
  const Count fill = (a & static_cast<Count>(in.sign_bit)) != 0 ? ~0U : 0;
  return (by < 32 ? (a ^ fill) >> by : 0) ^ fill;
}

// `flag` clamps a count to 32; otherwise it wraps.
Count limited(In in, Count count) {
  return in.flag ? std::min(count, 32U) : count % 32;
}

Word funnel_left(In in, Count low, Count high, Count by) {
  return (Word{high} << 32 | low) << limited(in, by) >> 32;
}
Word funnel_right(In in, Count low, Count high, Count by) {
  return (Word{high} << 32 | low) >> limited(in, by);
}
Word bit_mask(In in, Count start, Count length) {
  return low_bits(limited(in, length)) << limited(in, start);
}

Word extended_from(In in, Word a, Count bits) {
  const Count kept = limited(in, bits);
  const Word sign = in.sign_bit != 0 && kept > 0 ? Word{1} << (kept - 1) : 0;
  return ((a & low_bits(kept)) ^ sign) - sign;
}

Word reversed(In in, Word a) {
  Word result = 0;
  for (unsigned bit = 0; bit < in.bits(); ++bit) result = result << 1 | ((a >> bit) & 1);
  return result;
}

// `flag` asks for the distance from the top instead.
Word highest_bit(In in, Word a) {
  const Word significant = ((a & in.sign_bit) != 0 ? ~a : a) & in.value_mask;
  if (significant == 0) return not_found;
  return in.flag ? in.bits() - std::bit_width(significant) : std::bit_width(significant) - 1;
}

Word nth_set_bit(In /*in*/, Count mask, Count base, std::int32_t offset) {
  if (offset == 0) return base < 32 && has_lane(mask, base) ? base : not_found;
  std::int64_t left = std::abs(std::int64_t{offset});
  for (Count position = base; position<32; position += offset> 0 ? 1 : -1) {
    if (has_lane(mask, position) && --left == 0) return position;
  }
  return not_found;
}

Word field(In in, Word a, std::uint8_t position, std::uint8_t length) {
  const Word moved = shifted_right(in, a, position);
  const Word sign = in.sign_bit != 0 && length > 0 && length < 64 ? Word{1} << (length - 1) : 0;
  return ((moved & low_bits(length)) ^ sign) - sign;
}

Word with_field(In in, Word a, Word b, std::uint8_t position, std::uint8_t length) {
  const Word mask = shifted_left(in, low_bits(length), position);
  return (b & ~mask) | (shifted_left(in, a, position) & mask);
}

Word looked_up(In /*in*/, Word a, Word b, Word c, Word table) {
  Word result = 0;
  for (unsigned row = 0; row < 8; ++row) {
    if (((table >> row) & 1) != 0)
      result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
  }
  return result;
}

Word permuted(In in, Count a, Count b, Count selector) {
  // For each named mode, the selector that the operand's low two bits stand for.
  static constexpr std::array<std::array<Count, 4>, 6> modes = {{{0x3210, 0x4321, 0x5432, 0x6543},
                                                                 {0x5670, 0x6701, 0x7012, 0x0123},
                                                                 {0x0000, 0x1111, 0x2222, 0x3333},
                                                                 {0x3210, 0x3211, 0x3222, 0x3333},
                                                                 {0x0000, 0x1110, 0x2210, 0x3210},
                                                                 {0x1010, 0x3232, 0x1010, 0x3232}}};
  if (in.flag) selector = modes[in.variant][selector % 4];
  Word result = 0;
  for (unsigned byte = 0; byte < 4; ++byte, selector >>= 4) {
    const Word chosen = ((Word{b} << 32 | a) >> (8 * (selector & 7))) & 0xFF;
    result |= ((selector & 8) != 0 ? (chosen >> 7) * 0xFF : chosen) << (8 * byte);
  }
  return result;
}

// An `and` with a defined 0, or an `or` with defined ones, is defined whatever the other side is.
// The compiler makes such code of `i < n && data[i] > 0`.
template <auto meaning, Word deciding>
[[gnu::noinline]] void run_short_circuit(Warp& warp, In in, Mask lanes) {
  Mask decided = 0;
  for (const unsigned lane : EachLane((warp.undefined(in.in[0]) ^ warp.undefined(in.in[1])) & lanes)) {
    const Register defined = in.in[has_lane(warp.undefined(in.in[0]), lane) ? 1 : 0];
    if (((warp[defined][lane] ^ deciding) & in.value_mask) == 0) decided |= lane_bit(lane);
  }
  vectorised<meaning>()(warp, in, lanes);
  warp.set_defined(in.out[0], decided);
}

template <auto meaning, Word deciding>
LANE_INLINE void run_logic(Warp& warp, In in, Mask lanes) {
  if (((warp.undefined(in.in[0]) ^ warp.undefined(in.in[1])) & lanes) != 0)
    return run_short_circuit<meaning, deciding>(warp, in, lanes);
  Lanewise<meaning>::all(warp, in, lanes);
}

template <auto meaning, Word deciding>
void decode_logic(Decoder& decoder) {
  decode_vectorised<meaning, 2>(decoder);
  decoder->run = fastest<run_logic<meaning, deciding>>();
}

// The compiler builds values piece by piece from registers that it has not set, so one defined piece is
// enough.
template <auto meaning>
void run_merge(Warp& warp, In in, Mask lanes) {
  const Mask partly_defined = ~(warp.undefined(in.in[0]) & warp.undefined(in.in[1])) & lanes;
  per_lane<meaning>(warp, in, lanes);
  warp.set_defined(in.out[0], partly_defined);
}

template <Handler handler, std::size_t sources>
void decode_with(Decoder& decoder) {
  decoder.set_type();
  decoder.set_operands(sources);
  decoder->run = handler;
}

template <auto meaning, std::size_t sources>
void decode_limited(Decoder& decoder) {
  decode_simple<meaning, sources>(decoder);
  decoder->flag = decoder.require({"wrap", "clamp"}) == 1;
}

void decode_shift_right(Decoder& decoder) {
  decode_vectorised<shifted_right, 2>(decoder);
  if (decoder->type_bytes == 4) decoder->run = vectorised<word_shifted_right>();
}

void decode_funnel(Decoder& decoder) {
  decode_limited<funnel_left, 3>(decoder);
  if (decoder.require({"l", "r"}) == 1) decoder->run = per_lane<funnel_right>;
}

void decode_highest_bit(Decoder& decoder) {
  decode_simple<highest_bit, 1>(decoder);
  decoder->flag = decoder.accept("shiftamt");
}

void decode_permute(Decoder& decoder) {
  decode_with<run_merge<permuted>, 3>(decoder);
  const auto mode = decoder.choose({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
  decoder->flag = mode.has_value();
  decoder->variant = mode.value_or(0);
}

}  // namespace

std::span<const Opcode> bit_opcodes() {
  static constexpr auto table = std::to_array<Opcode>({
      {"and", decode_logic<both, Word{0}>},
      {"or", decode_logic<either, ~Word{0}>},
      {"xor", decode_vectorised<differing, 2>},
      {"not", decode_vectorised<inverted, 1>},
      {"cnot", decode_simple<is_zero, 1>},
      {"lop3", decode_simple<looked_up, 4>},
      {"shl", decode_vectorised<shifted_left, 2>},
      {"shr", decode_shift_right},
      {"shf", decode_funnel},
      {"popc", decode_simple<set_bits, 1>},
      {"clz", decode_simple<leading_zeros, 1>},
      {"brev", decode_simple<reversed, 1>},
      {"bfind", decode_highest_bit},
      {"fns", decode_simple<nth_set_bit, 3>},
      {"bfe", decode_simple<field, 3>},
      {"bfi", decode_with<run_merge<with_field>, 4>},
      {"bmsk", decode_limited<bit_mask, 2>},
      {"szext", decode_limited<extended_from, 2>},
      {"prmt", decode_permute},
  });
  return table;
}

}  // namespace warpgrade::sim
