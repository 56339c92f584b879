#include "simulator/isa/atomics.hpp"

#include "simulator/isa/small_floats.hpp"

namespace warpgrade::sim {
namespace {

enum class Atomic : std::uint8_t {
  add,
  min,
  max,
  increment,
  decrement,
  both,
  either,
  differing,
  exchange,
  compare_and_swap
};

// In global memory, single-precision sums flush subnormal numbers.
Word atomic_float_sum(In in, bool in_shared_memory, Word old, Word operand) {
  if (in.type == Type::f32) {
    const auto flushed = [&](float value) { return in_shared_memory ? value : without_subnormal(value); };
    return to_word(flushed(flushed(from_word<float>(old)) + flushed(from_word<float>(operand))));
  }
  const Instruction modifiers{};
  Word result = 0;
  for (unsigned part = 0; part < parts_of(in.type); ++part) {
    const double total = read_float(old, in.type, modifiers.flushes, part) +
                         read_float(operand, in.type, modifiers.flushes, part);
    result |= write_float(total, in.type, modifiers) << (16 * part);
  }
  return result;
}

}  // namespace

bool take_atomic_operation(Decoder& decoder) {
  decoder.accept("noftz");
  decoder->variant = decoder.require({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"});
  const auto operation = static_cast<Atomic>(decoder->variant);
  if (ptx::is_float(decoder->type) && operation != Atomic::add) decoder.reject();
  return operation == Atomic::compare_and_swap;
}

bool replaces_value(In in) {
  return static_cast<Atomic>(in.variant) == Atomic::exchange;
}

bool is_plain_reduction(In in) {
  return static_cast<Atomic>(in.variant) < Atomic::exchange && in.type_bytes >= 4 &&
         in.scope == Scope::device && !in.observes && !in.acquires && !in.releases;
}

bool keeps_extreme(In in) {
  return static_cast<Atomic>(in.variant) == Atomic::min || static_cast<Atomic>(in.variant) == Atomic::max;
}

Word atomic_result(In in, bool in_shared_memory, Word old, Word operand, Word replacement) {
  const Word old_key = in.order_key(old);
  const Word operand_key = in.order_key(operand);
  switch (static_cast<Atomic>(in.variant)) {
    case Atomic::add:
      return ptx::is_float(in.type) ? atomic_float_sum(in, in_shared_memory, old, operand) : old + operand;
    case Atomic::min: return old_key < operand_key ? old : operand;
    case Atomic::max: return old_key > operand_key ? old : operand;
    case Atomic::increment: return old_key >= operand_key ? 0 : old + 1;
    case Atomic::decrement: return old_key == 0 || old_key > operand_key ? operand : old - 1;
    case Atomic::both: return old & operand;
    case Atomic::either: return old | operand;
    case Atomic::differing: return old ^ operand;
    case Atomic::exchange: return operand;
    case Atomic::compare_and_swap: break;
  }
  return old_key == operand_key ? replacement : old;
}

}  // namespace warpgrade::sim
