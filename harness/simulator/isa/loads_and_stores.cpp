// Loads, stores, atomics and fences.
#include <cstring>

#include "simulator/isa/atomics.hpp"
#include "simulator/isa/lanewise.hpp"
#include "simulator/machine/access.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

constexpr Word garbage = Word{garbage_word} << 32 | garbage_word;

template <typename T>
T read_as(const void* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

[[gnu::noinline]] void load_and_trace(const Access& access, unsigned lane, std::size_t offset,
                                      Register target) {
  const unsigned bytes = ptx::bytes_of(access.instruction.type);
  Word value = 0;
  read_region(*access.region, offset, {reinterpret_cast<std::byte*>(&value), bytes});
  access.warp[target][lane] = access.instruction.extend(value);
  if (const auto origin = trace_load(access, lane, offset, bytes))
    access.warp.set_undefined(target, lane, *origin);
}

template <typename T>
void load_element(const Access& access, std::size_t start, Register target) {
  const std::byte* data = access.region->data + start;
  const Validity::Entry* validity = access.region->validity.entries();
  const Word sign = access.instruction.sign_bit;
  Lanes& values = access.warp[target];
  access.warp.set_defined(target, access.lanes);
  // Mostly every word that is touched is defined as a whole, which takes one operation a lane to see.
  Validity::Entry common = Validity::all_defined;
  const Validity::Entry* entries = validity + start / 4;
  for_lanes(access.lanes, [&](std::size_t lane) {
    const std::size_t offset = access.offsets[lane];
    values[lane] = read_as<T>(data + offset);
    common &= entries[offset / 4];
    if constexpr (sizeof(T) == 8) common &= entries[offset / 4 + 1];
  });
  if (sign != 0)
    for_lanes(access.lanes, [&](std::size_t lane) { values[lane] = (values[lane] ^ sign) - sign; });
  if (common == Validity::all_defined) return;
  for (const unsigned lane : EachLane(access.lanes)) {
    const std::size_t offset = start + access.offsets[lane];
    if (Validity::undefined_bytes<T>(validity, offset) != 0) load_and_trace(access, lane, offset, target);
  }
}

// What a bad read gives has been reported with it, and does not count as undefined on top.
void give_garbage(Warp& warp, In in, Mask lanes) {
  for (unsigned element = 0; element < in.count; ++element) {
    for (const unsigned lane : EachLane(lanes)) warp[in.out[element]][lane] = in.extend(garbage);
    warp.set_defined(in.out[element], lanes);
  }
}

template <typename T>
void run_load(Warp& warp, In in, Mask lanes) {
  const Word first_address = warp[in.in[0]][first_lane(lanes)] + in.offset;
  Accesses accesses(warp, in, lanes);
  while (accesses.next()) {
    for (unsigned element = 0; element < in.count; ++element)
      load_element<T>(*accesses, element * sizeof(T), in.out[element]);
  }
  if (accesses.rejected() != 0) give_garbage(warp, in, accesses.rejected());
  if (in.strength != Strength::plain)
    warp.spin_detector.note_poll(first_address, warp[in.out[0]][first_lane(lanes)]);
}

// A kernel's argument, at an offset that the decoder has checked.
template <typename T>
void run_load_argument(Warp& warp, In in, Mask lanes) {
  const Word value = read_as<T>(warp.launch.parameters.data + (in.offset - parameter_window.base));
  fastest<write_uniform>()(warp, in, lanes, in.extend(value));
}

template <typename T>
void store_element(const Access& access, std::size_t start, Register source) {
  std::byte* data = access.region->data;
  Validity::Entry* validity = access.region->validity.entries();
  const Lanes& values = access.warp[source];
  for_lanes(access.lanes, [&](std::size_t lane) {
    const std::size_t offset = start + access.offsets[lane];
    std::memcpy(data + offset, &values[lane], sizeof(T));
    Validity::define<T>(validity, offset);
  });
  for (const unsigned lane : EachLane(access.warp.undefined(source) & access.lanes)) {
    mark_undefined(access, start + access.offsets[lane], sizeof(T),
                   access.warp.origin_of(source, lane, access.instruction));
  }
}

template <typename T>
void run_store(Warp& warp, In in, Mask lanes) {
  for (Accesses accesses(warp, in, lanes); accesses.next();) {
    for (unsigned element = 0; element < in.count; ++element)
      store_element<T>(*accesses, element * sizeof(T), in.in[1 + element]);
    if ((*accesses).region->kind != RegionKind::local) ++warp.block.effects.work.stores;
  }
}

void update_atomically(const Access& access, unsigned lane) {
  Warp& warp = access.warp;
  In in = access.instruction;
  const std::size_t offset = access.offsets[lane];
  const std::array<Word, 2> operands = {warp[in.in[1]][lane], warp[in.in[2]][lane]};
  std::optional<OriginId> undefined;
  for (const Register source : {in.in[2], in.in[1]}) {
    if (has_lane(warp.undefined(source), lane)) undefined = warp.origin_of(source, lane, in);
  }
  warp.set_defined(in.out[0], lane_bit(lane));
  load_and_trace(access, lane, offset, in.out[0]);
  const Word old = warp[in.out[0]][lane];
  if (has_lane(warp.undefined(in.out[0]), lane) && !replaces_value(in))
    undefined = warp.origin_of(in.out[0], lane, in);

  const Word updated = atomic_result(in, access.region->is_shared(), old, operands[0], operands[1]);
  write_region(*access.region, offset, {reinterpret_cast<const std::byte*>(&updated), access.width});
  if (undefined) mark_undefined(access, offset, access.width, *undefined);
  if (((updated ^ old) & in.value_mask) != 0) ++warp.block.effects.work.stores;
}

void run_atomic(Warp& warp, In in, Mask lanes) {
  const Word first_address = warp[in.in[0]][first_lane(lanes)] + in.offset;
  Accesses accesses(warp, in, lanes);
  while (accesses.next()) {
    for (const unsigned lane : EachLane((*accesses).lanes)) update_atomically(*accesses, lane);
  }
  give_garbage(warp, in, accesses.rejected());
  if (in.observes) warp.spin_detector.note_poll(first_address, warp[in.out[0]][first_lane(lanes)]);
}

void take_memory_modifiers(Decoder& decoder) {
  decoder->space = decoder.take_space();
  decoder.set_type();
  decoder->count = std::array<std::uint8_t, 3>{2, 4, 1}[decoder.choose({"v2", "v4"}).value_or(2)];
  decoder.accept_any({"weak", "nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt", "cluster", "gpu"});
  if (decoder.accept("cta")) decoder->scope = Scope::block;
  decoder->reaches_host = decoder.accept("sys");
  decoder.accept_prefixed("L1::");
  decoder.accept_prefixed("L2::");
  if (decoder.accept("volatile")) decoder->strength = Strength::marked_volatile;
  if (const auto order = decoder.choose({"relaxed", "acquire", "release", "acq_rel"})) {
    decoder->strength = Strength::atomic;
    decoder->relaxed = *order == 0;
    decoder->acquires = *order == 1 || *order == 3;
    decoder->releases = *order >= 2;
  }
}

template <Handler... by_size>
Handler for_size_of(Type type) {
  return std::array{by_size...}[std::countr_zero(ptx::bytes_of(type))];
}

void decode_load(Decoder& decoder) {
  take_memory_modifiers(decoder);
  const auto targets = Decoder::elements(decoder.operand(0));
  if (targets.size() != decoder->count) decoder.reject();
  for (std::size_t element = 0; element < targets.size(); ++element)
    decoder->out[element] = decoder.target(targets[element]);
  decoder.set_address(decoder.operand(1));
  const Word argument_offset = decoder->offset - parameter_window.base;
  if (decoder->space == Space::param && decoder->flag && decoder->count == 1 &&
      argument_offset < decoder.routine().parameter_bytes &&
      argument_offset + ptx::bytes_of(decoder->type) <= decoder.routine().parameter_bytes) {
    decoder->run = for_size_of<run_load_argument<std::uint8_t>, run_load_argument<std::uint16_t>,
                               run_load_argument<std::uint32_t>, run_load_argument<Word>>(decoder->type);
    return;
  }
  decoder->role = Role::load;
  decoder->observes = decoder->strength != Strength::plain;
  decoder->run =
      for_size_of<run_load<std::uint8_t>, run_load<std::uint16_t>, run_load<std::uint32_t>, run_load<Word>>(
          decoder->type);
}

void decode_store(Decoder& decoder) {
  take_memory_modifiers(decoder);
  const auto sources = Decoder::elements(decoder.operand(1));
  if (sources.size() != decoder->count) decoder.reject();
  for (std::size_t element = 0; element < sources.size(); ++element)
    decoder->in[1 + element] = decoder.source(sources[element], decoder->type);
  decoder.set_address(decoder.operand(0));
  decoder->role = Role::store;
  decoder->run = for_size_of<run_store<std::uint8_t>, run_store<std::uint16_t>, run_store<std::uint32_t>,
                             run_store<Word>>(decoder->type);
}

// red is atom without a result.
void decode_atomic(Decoder& decoder) {
  take_memory_modifiers(decoder);
  const bool compares = take_atomic_operation(decoder);
  const std::size_t first = decoder.opcode() == "atom" ? 1 : 0;
  if (decoder->count != 1) decoder.reject();
  decoder->out[0] = first == 1 ? decoder.target(decoder.operand(0)) : decoder.temporary();
  decoder.set_address(decoder.operand(first));
  decoder->in[1] = decoder.source(decoder.operand(first + 1), decoder->type);
  decoder->in[2] = compares ? decoder.source(decoder.operand(first + 2), decoder->type) : decoder->in[1];
  if (compares || replaces_value(*decoder)) decoder->idiom = Idiom::swap;
  decoder->role = Role::atomic;
  decoder->strength = Strength::atomic;
  decoder->run = run_atomic;
}

void run_fence(Warp& warp, In in, Mask lanes) {
  warp.device.observers.notify(Fence{{warp, in, lanes}});
  if (in.reaches_host) warp.launch.operation.signals_host = true;
}

void decode_fence(Decoder& decoder) {
  decoder.accept_any({"sc", "acq_rel"});
  decoder->releases = !decoder.accept("acquire");
  decoder->acquires = !decoder.accept("release");
  decoder->reaches_host = decoder.accept("sys");
  if (!decoder->reaches_host && decoder.require({"cta", "gl", "gpu"}) == 0) decoder->scope = Scope::block;
  decoder->role = Role::fence;
  decoder->run = run_fence;
}

void run_nothing(Warp& /*warp*/, In /*in*/, Mask /*lanes*/) {}

void decode_hint(Decoder& decoder) {
  decoder.accept_prefixed("");
  decoder->run = run_nothing;
}

}  // namespace

std::span<const Opcode> memory_opcodes() {
  static constexpr auto table = std::to_array<Opcode>({
      {"ld", decode_load},
      {"ldu", decode_load},
      {"st", decode_store},
      {"atom", decode_atomic},
      {"red", decode_atomic},
      {"membar", decode_fence},
      {"fence", decode_fence},
      {"prefetch", decode_hint},
      {"prefetchu", decode_hint},
      {"nanosleep", decode_hint},
  });
  return table;
}

}  // namespace warpgrade::sim
