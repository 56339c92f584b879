// Comparisons and selections. A comparison is the set of outcomes for which it holds.
#include "simulator/isa/lanewise.hpp"
#include "simulator/isa/small_floats.hpp"

namespace warpgrade::sim {
namespace {

enum ComparisonOutcome : std::uint8_t { less = 1, equal = 2, greater = 4, unordered = 8 };
enum class Combine : std::uint8_t { conjunction, disjunction, exclusive };

std::uint8_t take_comparison(Decoder& decoder) {
  constexpr std::array<std::uint8_t, 18> outcomes = {equal,
                                                     less | greater,
                                                     less,
                                                     less | equal,
                                                     greater,
                                                     greater | equal,
                                                     less,
                                                     less | equal,
                                                     greater,
                                                     greater | equal,
                                                     equal | unordered,
                                                     less | greater | unordered,
                                                     less | unordered,
                                                     less | equal | unordered,
                                                     greater | unordered,
                                                     greater | equal | unordered,
                                                     less | equal | greater,
                                                     unordered};
  return outcomes[decoder.require({"eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs", "equ", "neu",
                                   "ltu", "leu", "gtu", "geu", "num", "nan"})];
}

// Only the lowest bit of the result counts. The others keep a loop of this from being narrowed to bytes,
// which costs more than it saves.
template <typename T, typename R = std::conditional_t<sizeof(T) == 4, std::uint32_t, Word>>
R holds(In in, T a, T b) {
  const R outcomes = in.variant * (~R{0} / 0xFF);
  const auto answer = [&](bool is_so, ComparisonOutcome outcome) {
    return (0 - R{is_so}) & (outcomes / outcome);
  };
  const R ordered = answer(a < b, less) | answer(a == b, equal) | answer(a > b, greater);
  if constexpr (std::is_floating_point_v<T>) return ordered | answer(std::isunordered(a, b), unordered);
  return ordered;
}

Word integers_hold(In in, Word a, Word b) {
  return holds(in, in.order_key(a), in.order_key(b));
}

// The commonest comparisons of all each have code of their own. `flag` inverts the answer.
template <ComparisonOutcome outcome>
std::uint32_t words_hold(In in, std::int32_t a, std::int32_t b) {
  const auto flip = static_cast<std::int32_t>(in.sign_bit ^ 0x80000000);  // makes unsigned numbers compare so
  const bool is_so = outcome == equal  ? a == b
                     : outcome == less ? (a ^ flip) < (b ^ flip)
                                       : (a ^ flip) > (b ^ flip);
  return (0 - std::uint32_t{is_so}) ^ (in.flag ? 0x55555555U : 0);
}

Handler choose_integer_comparison(Instruction& in) {
  constexpr unsigned ordered = less | equal | greater;
  const unsigned outcomes = in.variant & ordered;
  if (in.type_bytes != 4 || outcomes == 0 || outcomes == ordered) return vectorised<integers_hold>();
  in.flag = !std::has_single_bit(outcomes);
  const unsigned only = in.flag ? ordered ^ outcomes : outcomes;
  if (only == equal) return vectorised<words_hold<equal>>();
  return only == less ? vectorised<words_hold<less>>() : vectorised<words_hold<greater>>();
}

std::uint32_t flushed_floats_hold(In in, float a, float b) {
  return holds(in, without_subnormal(a), without_subnormal(b));
}

Word part_holds(In in, Word a, Word b, unsigned part) {
  if (!ptx::is_float(in.type)) return integers_hold(in, a, b) & 1;
  return holds(in, read_float(a, in.type, in.flushes, part), read_float(b, in.type, in.flushes, part)) & 1;
}

// `count` holds how the comparison is combined with the third operand.
bool combined(In in, Word comparison, bool c) {
  switch (static_cast<Combine>(in.count)) {
    case Combine::conjunction: return comparison != 0 && c;
    case Combine::disjunction: return comparison != 0 || c;
    case Combine::exclusive: break;
  }
  return (comparison != 0) != c;
}

// The second predicate is the opposite comparison or, for a pair, that of the upper halves.
void run_set_predicates(Warp& warp, In in, Mask lanes) {
  for (const unsigned lane : EachLane(lanes)) {
    const Word a = warp[in.in[0]][lane];
    const Word b = warp[in.in[1]][lane];
    const bool c = from_word<bool>(warp[in.in[2]][lane]);
    const Word first = part_holds(in, a, b, 0);
    warp[in.out[0]][lane] = to_word(combined(in, first, c));
    warp[in.out[1]][lane] =
        to_word(combined(in, parts_of(in.type) == 2 ? part_holds(in, a, b, 1) : first ^ 1, c));
  }
  propagate(warp, in, in.out[1], lanes, 3);
  propagate(warp, in, in.out[0], lanes, 3);
}

Word set_value(In in, Word a, Word b, bool c) {
  const unsigned parts = parts_of(in.type);
  const Word truth =
      ptx::is_float(in.result_type) ? write_float(1, in.result_type, in) : low_bits(32 / parts);
  Word result = 0;
  for (unsigned part = 0; part < parts; ++part) {
    if (combined(in, part_holds(in, a, b, part), c)) result |= truth << (16 * part);
  }
  return result;
}

// Returns whether there is a third operand.
bool take_comparison_operands(Decoder& decoder) {
  decoder->variant = take_comparison(decoder);
  decoder->flushes = decoder.accept("ftz");
  const auto combine = decoder.choose({"and", "or", "xor"});
  decoder->count = combine.value_or(0);
  decoder.set_operands(combine ? 3 : 2);
  if (!combine) decoder->in[2] = decoder.literal(1);
  return combine.has_value();
}

void decode_set_predicate(Decoder& decoder) {
  const Type type = decoder.set_type();
  decoder->result_type = Type::pred;
  const bool is_plain = !take_comparison_operands(decoder) && decoder->out[1] == no_register;
  if (is_plain && !ptx::is_float(type)) {
    decoder->run = choose_integer_comparison(*decoder);
  } else if (is_plain && type == Type::f32) {
    decoder->run = decoder->flushes ? vectorised<flushed_floats_hold>() : vectorised<holds<float>>();
  } else if (is_plain && type == Type::f64) {
    decoder->run = vectorised<holds<double>>();
  } else {
    if (decoder->out[1] == no_register) decoder->out[1] = decoder.temporary();
    decoder->run = run_set_predicates;
  }
}

void decode_set(Decoder& decoder) {
  const Type result_type = decoder.take_type();
  decoder.set_type();
  decoder->result_type = result_type;
  take_comparison_operands(decoder);
  decoder->run = per_lane<set_value>;
}

Word selected(In /*in*/, Word a, Word b, Word c) {
  return b ^ ((a ^ b) & (0 - (c & 1)));
}

// Only the chosen side needs to be defined.
void run_select(Warp& warp, In in, Mask lanes) {
  if (((warp.undefined(in.in[0]) | warp.undefined(in.in[1])) & lanes) == 0)
    return vectorised<selected>()(warp, in, lanes);
  const Mask takes_first = true_lanes(warp[in.in[2]]);
  for (const bool first : {true, false}) {
    Instruction chosen = in;
    chosen.in[0] = chosen.in[1] = in.in[first ? 0 : 1];
    const Mask some = lanes & (first ? takes_first : ~takes_first);
    if (some != 0) per_lane<selected>(warp, chosen, some);
  }
}

void decode_select(Decoder& decoder) {
  decoder.set_type();
  decoder.set_operands(3);
  decoder->run = run_select;
}

Word selected_by_sign(In in, Word a, Word b, Word c) {
  return (in.result_type == Type::f32 ? read_float(c, Type::f32, in.flushes) >= 0
                                      : from_word<std::int32_t>(c) >= 0)
             ? a
             : b;
}

void decode_select_by_sign(Decoder& decoder) {
  decode_simple<selected_by_sign, 3>(decoder);
  decoder->result_type = decoder.take_type();
  decoder->in[2] = decoder.source(decoder.operand(3), decoder->result_type);
  decoder->flushes = decoder.accept("ftz");
}

}  // namespace

std::span<const Opcode> comparison_opcodes() {
  static constexpr auto table = std::to_array<Opcode>({
      {"setp", decode_set_predicate},
      {"set", decode_set},
      {"selp", decode_select},
      {"slct", decode_select_by_sign},
  });
  return table;
}

}  // namespace warpgrade::sim
