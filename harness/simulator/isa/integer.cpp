// Integer arithmetic. Sums and low products are the same bits at every width, so one meaning serves all
// types.
#include <algorithm>
#include <limits>

#include "simulator/isa/lanewise.hpp"

namespace warpgrade::sim {
namespace {

using Exact = __int128;

Exact exact(In in, Word word) {
  return in.sign_bit != 0 ? Exact{static_cast<std::int64_t>(in.extend(word))} : Exact{in.extend(word)};
}

Word clamp_to_s32(Exact value) {
  using Limits = std::numeric_limits<std::int32_t>;
  return static_cast<Word>(std::clamp<Exact>(value, Limits::min(), Limits::max()));
}

Word sum(In /*in*/, Word a, Word b) {
  return a + b;
}
Word difference(In /*in*/, Word a, Word b) {
  return a - b;
}
Word saturated_sum(In in, Word a, Word b) {
  return clamp_to_s32(exact(in, a) + exact(in, b));
}
Word saturated_difference(In in, Word a, Word b) {
  return clamp_to_s32(exact(in, a) - exact(in, b));
}
Word negated(In /*in*/, Word a) {
  return 0 - a;
}
Word magnitude(In in, Word a) {
  return (a & in.sign_bit) != 0 ? 0 - a : a;
}
Word smaller(In in, Word a, Word b) {
  return in.order_key(a) < in.order_key(b) ? a : b;
}
Word larger(In in, Word a, Word b) {
  return in.order_key(a) > in.order_key(b) ? a : b;
}
Word distance_plus(In in, Word a, Word b, Word c) {
  return larger(in, a, b) - smaller(in, a, b) + c;
}

// Of extended operands, the low word is also the whole of a wide product.
Word product_plus(In in, Word a, Word b, Word c) {
  return in.extend(a) * in.extend(b) + c;
}

std::uint32_t low_product_plus(In /*in*/, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
  return a * b + c;
}

// Of two 32-bit numbers. The shift takes the high part.
template <typename T, unsigned shift>
Word long_product_plus(In /*in*/, T a, T b, Word c) {
  using Long = std::conditional_t<std::is_signed_v<T>, std::int64_t, Word>;
  return (static_cast<Word>(Long{a} * Long{b}) >> shift) + c;
}

template <typename T>
Handler long_product_for(bool high) {
  return high ? vectorised<long_product_plus<T, 32>>() : vectorised<long_product_plus<T, 0>>();
}

Word high_product(In in, Word a, Word b) {
  using Unsigned = unsigned __int128;
  return static_cast<Word>(static_cast<Unsigned>(exact(in, a)) * static_cast<Unsigned>(exact(in, b)) >>
                           in.bits());
}

Word high_product_plus(In in, Word a, Word b, Word c) {
  return in.saturates ? clamp_to_s32(exact(in, high_product(in, a, b)) + exact(in, c))
                      : high_product(in, a, b) + c;
}

// `flag` asks for bits 16 to 47.
Word product24_plus(In in, Word a, Word b, Word c) {
  const Word sign = in.sign_bit >> 8;
  const Word product = (((a & 0xFFFFFF) ^ sign) - sign) * (((b & 0xFFFFFF) ^ sign) - sign);
  const Word part = in.flag ? product >> 16 : product;
  return in.saturates ? clamp_to_s32(exact(in, part) + exact(in, c)) : part + c;
}

// PTX leaves division by zero open. The hardware gives all ones.
Word quotient(In in, Word a, Word b) {
  return in.extend(b) == 0 ? ~Word{0} : static_cast<Word>(exact(in, a) / exact(in, b));
}

Word remainder_of(In in, Word a, Word b) {
  return in.extend(b) == 0 ? ~Word{0} : static_cast<Word>(exact(in, a) % exact(in, b));
}

// For up to 32 bits a quotient of doubles is exact enough, and processors divide many of those at once. In
// a double near this one, the low bits are the number's.
Word short_quotient(In in, Word a, Word b) {
  constexpr double anchor = 0x1.8p52;
  const auto as_double = [&](Word word) {
    return from_word<double>(in.extend(word) + to_word(anchor)) - anchor;
  };
  return in.extend(b) == 0 ? ~Word{0} : to_word(std::trunc(as_double(a) / as_double(b)) + anchor);
}

Word short_remainder(In in, Word a, Word b) {
  const Word whole = (short_quotient(in, a, b) & low_bits(32)) * (b & low_bits(32));
  return in.extend(b) == 0 ? ~Word{0} : a - whole;
}

template <auto for_short, auto for_long>
void decode_division(Decoder& decoder) {
  decode_simple<for_long, 2>(decoder);
  if (decoder->type_bytes <= 4) decoder->run = vectorised<for_short>();
}

Word part_of(Word word, unsigned index, unsigned bits, bool is_signed) {
  const Word sign = is_signed ? Word{1} << (bits - 1) : 0;
  return (((word >> (index * bits)) & low_bits(bits)) ^ sign) - sign;
}

// `count` parts of a, and bytes of b from `variant` on. The result type is that of b.
Word dot_product_plus(In in, Word a, Word b, Word c) {
  for (unsigned part = 0; part < in.count; ++part) {
    c += part_of(a, part, 32 / in.count, ptx::is_signed(in.type)) *
         part_of(b, in.variant + part, 8, ptx::is_signed(in.result_type));
  }
  return c;
}

enum class Carrying : std::uint8_t { sum, difference, low_product, high_product };

// in[3] is the carry that comes in, or zero, and out[1] takes the one that goes out.
void run_with_carry(Warp& warp, In in, Mask lanes) {
  for (const unsigned lane : EachLane(lanes)) {
    Word a = warp[in.in[0]][lane];
    Word b = warp[in.in[1]][lane];
    const auto operation = static_cast<Carrying>(in.variant);
    if (operation >= Carrying::low_product) {
      a = operation == Carrying::low_product ? a * b : high_product(in, a, b);
      b = warp[in.in[2]][lane];
    }
    const Exact addend = Exact{b & in.value_mask} + (warp[in.in[3]][lane] & 1);
    const Exact result = Exact{a & in.value_mask} + (operation == Carrying::difference ? -addend : addend);
    warp[in.out[0]][lane] = static_cast<Word>(result);
    warp[in.out[1]][lane] = static_cast<Word>(result >> in.bits()) & 1;
  }
  propagate(warp, in, in.out[0], lanes, 4);
  propagate(warp, in, in.out[1], lanes, 4);
}

// Handles the forms with .cc, and addc, subc and madc. False if the statement is none of them.
bool decode_carry(Decoder& decoder, Carrying operation) {
  const bool reads = decoder.opcode().ends_with('c');
  const bool writes = decoder.accept("cc");
  if (!reads && !writes) return false;
  if (decoder->in[2] == no_register) decoder->in[2] = decoder.literal(0);
  decoder->in[3] = reads ? decoder.routine().carry : decoder.literal(0);
  decoder->out[1] = writes ? decoder.routine().carry : decoder.temporary();
  decoder->variant = static_cast<std::uint8_t>(operation);
  decoder->run = run_with_carry;
  return true;
}

void decode_add(Decoder& decoder) {
  decode_vectorised<sum, 2>(decoder);
  if (!decode_carry(decoder, Carrying::sum) && decoder.accept("sat")) decoder->run = per_lane<saturated_sum>;
}

void decode_subtract(Decoder& decoder) {
  decode_vectorised<difference, 2>(decoder);
  if (!decode_carry(decoder, Carrying::difference) && decoder.accept("sat"))
    decoder->run = per_lane<saturated_difference>;
}

enum class ProductPart : std::uint8_t { high, low, wide };

// A multiplication is a multiply-add of zero.
ProductPart take_product_operands(Decoder& decoder) {
  const bool adds = decoder.opcode().starts_with("mad");
  decoder.set_type();
  decoder.set_operands(adds ? 3 : 2);
  if (!adds) decoder->in[2] = decoder.literal(0);
  const auto part = static_cast<ProductPart>(decoder.require({"hi", "lo", "wide"}));
  decoder->saturates = part == ProductPart::high && decoder.accept("sat");
  return part;
}

Handler choose_product(In in, ProductPart part) {
  const bool high = part == ProductPart::high;
  if (in.type_bytes != 4 || in.saturates)
    return high ? per_lane<high_product_plus> : vectorised<product_plus>();
  if (part == ProductPart::low) return vectorised<low_product_plus>();
  return in.sign_bit != 0 ? long_product_for<std::int32_t>(high) : long_product_for<std::uint32_t>(high);
}

void decode_multiply(Decoder& decoder) {
  const ProductPart part = take_product_operands(decoder);
  decoder->run = choose_product(*decoder, part);
  decode_carry(decoder, part == ProductPart::high ? Carrying::high_product : Carrying::low_product);
}

void decode_multiply24(Decoder& decoder) {
  decoder->flag = take_product_operands(decoder) == ProductPart::high;
  decoder->run = per_lane<product24_plus>;
}

void decode_dot_product(Decoder& decoder) {
  decode_simple<dot_product_plus, 3>(decoder);
  decoder->result_type = decoder.take_type();
  decoder->count = decoder.opcode() == "dp4a" ? 4 : 2;
  if (decoder->count == 2) decoder->variant = 2 * decoder.require({"lo", "hi"});
}

}  // namespace

Instruction add_words(Register first, Register second) {
  Instruction instruction{.run = vectorised<sum>()};
  instruction.in[0] = first;
  instruction.in[1] = second;
  return instruction;
}

bool is_integer_sum(const Instruction& instruction) {
  return instruction.run == vectorised<sum>();
}

bool is_integer_minimum(const Instruction& instruction) {
  return instruction.run == vectorised<smaller>();
}

std::span<const Opcode> integer_opcodes() {
  static constexpr auto table = std::to_array<Opcode>({
      {"add", decode_add},
      {"addc", decode_add},
      {"sub", decode_subtract},
      {"subc", decode_subtract},
      {"mul", decode_multiply},
      {"mad", decode_multiply},
      {"madc", decode_multiply},
      {"mul24", decode_multiply24},
      {"mad24", decode_multiply24},
      {"div", decode_division<short_quotient, quotient>},
      {"rem", decode_division<short_remainder, remainder_of>},
      {"neg", decode_vectorised<negated, 1>},
      {"abs", decode_vectorised<magnitude, 1>},
      {"min", decode_vectorised<smaller, 2>},
      {"max", decode_vectorised<larger, 2>},
      {"sad", decode_simple<distance_plus, 3>},
      {"dp4a", decode_dot_product},
      {"dp2a", decode_dot_product},
  });
  return table;
}

}  // namespace warpgrade::sim
