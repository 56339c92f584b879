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
LANE_INLINE T read_as(const void* bytes) {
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

// The end of the bytes that the access may touch.
LANE_INLINE std::size_t end_of(const Access& access) {
  return std::size_t{access.span.highest} + access.width;
}

template <typename T>
LANE_INLINE void read_lanes(const Access& access, const std::byte* data, Word* __restrict values) {
  const std::uint32_t* offsets = access.offsets.data();
  if (access.lanes == all_lanes && access.in_eights == Pattern::uniform) {
    for (unsigned first = 0; first < warp_size; first += 8) {
      const Word value = read_as<T>(data + offsets[first]);
      for (unsigned lane = first; lane < first + 8; ++lane) values[lane] = value;
    }
  } else if (access.lanes == all_lanes && access.in_eights == Pattern::contiguous &&
             access.width == sizeof(T)) {
    for (unsigned first = 0; first < warp_size; first += 8) {
      const std::byte* row = data + offsets[first];
      for (unsigned lane = 0; lane < 8; ++lane) values[first + lane] = read_as<T>(row + lane * sizeof(T));
    }
  } else {
    for_lanes(access.lanes, [&](std::size_t lane) { values[lane] = read_as<T>(data + offsets[lane]); });
  }
}

// True if it is sure that no lane has loaded undefined bytes.
template <typename T>
LANE_INLINE bool loaded_defined(const Access& access, std::size_t start, const Lanes& values) {
  Region& region = *access.region;
  Validity& validity = region.validity;
  if (end_of(access) <= validity.defined_prefix()) return true;
  // The host's writes to mapped memory are not seen, but the garbage that they replace is.
  if (region.is_mapped()) {
    return sizeof(T) < sizeof garbage_word ||
           (access.lanes & lanes_where([&](unsigned lane) {
              return static_cast<std::uint32_t>(values[lane]) == garbage_word;
            })) == 0;
  }
  if (region.is_shared()) validity.extend_defined_prefix();
  if (end_of(access) <= validity.defined_prefix()) return true;
  Validity::Entry common = Validity::all_defined;
  const Validity::Entry* entries = validity.entries() + start / 4;
  for (const std::uint32_t offset : access.offsets) {
    common &= entries[offset / 4];
    if constexpr (sizeof(T) == 8) common &= entries[offset / 4 + 1];
  }
  return common == Validity::all_defined;
}

template <typename T>
[[gnu::noinline]] void trace_lanes(const Access& access, std::size_t start, Register target) {
  for (const unsigned lane : EachLane(access.lanes)) {
    const std::size_t offset = start + access.offsets[lane];
    if (Validity::undefined_bytes<T>(access.region->validity.entries(), offset) != 0)
      load_and_trace(access, lane, offset, target);
  }
}

template <typename T>
LANE_INLINE void load_lanes(const Access& access) {
  const Instruction& load = access.instruction;
  for (unsigned element = 0; element < load.count; ++element) {
    const std::size_t start = element * sizeof(T);
    Lanes& values = access.warp[load.out[element]];
    access.warp.set_defined(load.out[element], access.lanes);
    read_lanes<T>(access, access.region->data + start, values.data());
    if (const Word sign = load.sign_bit; sign != 0)
      for_lanes(access.lanes, [&](std::size_t lane) { values[lane] = (values[lane] ^ sign) - sign; });
    if (!loaded_defined<T>(access, start, values)) trace_lanes<T>(access, start, load.out[element]);
  }
}

// What a bad read gives has been reported with it, and does not count as undefined on top.
void give_garbage(Warp& warp, In in, Mask lanes) {
  for (unsigned element = 0; element < in.count; ++element) {
    for (const unsigned lane : EachLane(lanes)) warp[in.out[element]][lane] = in.extend(garbage);
    warp.set_defined(in.out[element], lanes);
  }
}

void note_poll(Warp& warp, In in, Word address, Mask lanes) {
  warp.spin_detector.note_poll(address, warp[in.out[0]][first_lane(lanes)]);
  const bool waits = in.idiom == Idiom::poll || (in.role == Role::load && in.strength == Strength::atomic);
  if (waits && warp.launch.kernel.orders_selectively) warp.spin_detector.note_wait(address);
}

template <typename T>
void run_load(Warp& warp, In in, Mask lanes) {
  const Word first_address = warp[in.in[0]][first_lane(lanes)] + in.offset;
  Accesses accesses(warp, in, lanes);
  while (accesses.next()) fastest<load_lanes<T>>()(*accesses);
  if (accesses.rejected() != 0) give_garbage(warp, in, accesses.rejected());
  if (in.strength != Strength::plain) note_poll(warp, in, first_address, lanes);
}

// A kernel's argument, at an offset that the decoder has checked.
template <typename T>
void run_load_argument(Warp& warp, In in, Mask lanes) {
  const Word value = read_as<T>(warp.launch.parameters.data + (in.offset - parameter_window.base));
  fastest<write_uniform>()(warp, in, lanes, in.extend(value));
}

template <typename T>
LANE_INLINE void store_element(const Access& access, std::size_t start, const Word* __restrict values) {
  std::byte* data = access.region->data + start;
  Validity::Entry* entries = access.region->validity.entries();
  const std::uint32_t* offsets = access.offsets.data();
  bool defined = end_of(access) <= access.region->validity.defined_prefix();
  if (access.lanes == all_lanes && access.in_eights == Pattern::contiguous && access.width == sizeof(T)) {
    const bool whole_words = (offsets[0] | offsets[8] | offsets[16] | offsets[24]) % 4 == 0;
    for (unsigned first = 0; first < warp_size; first += 8) {
      const std::size_t offset = offsets[first];
      std::array<T, 8> row;
      for (unsigned lane = 0; lane < 8; ++lane) row[lane] = static_cast<T>(values[first + lane]);
      std::memcpy(data + offset, &row, sizeof row);
      if (!defined && whole_words) std::memset(entries + offset / 4, Validity::all_defined, sizeof row / 4);
    }
    defined |= whole_words;
  } else {
    for (const unsigned lane : EachLane(access.lanes))
      std::memcpy(data + offsets[lane], &values[lane], sizeof(T));
  }
  for (const unsigned lane : EachLane(defined ? 0 : access.lanes))
    Validity::define<T>(entries, start + offsets[lane]);
}

[[gnu::noinline]] void mark_undefined_lanes(const Access& access, std::size_t start, Register source) {
  for (const unsigned lane : EachLane(access.warp.undefined(source) & access.lanes)) {
    mark_undefined(access, start + access.offsets[lane], access.instruction.type_bytes,
                   access.warp.origin_of(source, lane, access.instruction));
  }
}

template <typename T>
LANE_INLINE void store_lanes(const Access& access) {
  const Instruction& store = access.instruction;
  for (unsigned element = 0; element < store.count; ++element) {
    const Register source = store.in[1 + element];
    store_element<T>(access, element * sizeof(T), access.warp[source].data());
    if ((access.warp.undefined(source) & access.lanes) != 0)
      mark_undefined_lanes(access, element * sizeof(T), source);
  }
}

template <typename T>
void run_store(Warp& warp, In in, Mask lanes) {
  for (Accesses accesses(warp, in, lanes); accesses.next();) {
    fastest<store_lanes<T>>()(*accesses);
    if ((*accesses).region->kind != RegionKind::local) ++warp.block.effects.work.stores;
  }
}

// For the usual atomic, on a word that is defined with values that are. False for any other.
bool update_defined_word(const Access& access, unsigned lane) {
  Warp& warp = access.warp;
  In in = access.instruction;
  Region& region = *access.region;
  const std::size_t offset = access.offsets[lane];
  if (access.width != 4 || has_lane(warp.undefined(in.in[1]) | warp.undefined(in.in[2]), lane) ||
      Validity::undefined_bytes<std::uint32_t>(region.validity.entries(), offset) != 0)
    return false;
  const auto old = read_as<std::uint32_t>(region.data + offset);
  const auto updated = static_cast<std::uint32_t>(
      atomic_result(in, region.is_shared(), old, warp[in.in[1]][lane], warp[in.in[2]][lane]));
  std::memcpy(region.data + offset, &updated, sizeof updated);
  warp[in.out[0]][lane] = in.extend(old);
  warp.set_defined(in.out[0], lane_bit(lane));
  warp.block.effects.work.stores += updated != old ? 1 : 0;
  return true;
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
  if (in.idiom == Idiom::none && warp.spin_detector.yields_before_update(first_address))
    return warp.park({&warp.frame(), &in, lanes, Wait::others});
  Accesses accesses(warp, in, lanes);
  while (accesses.next()) {
    if (warp.block.worker.monitor != nullptr && (*accesses).region->is_global())
      continue;  // it has kept them
    for (const unsigned lane : EachLane((*accesses).lanes)) {
      if (!update_defined_word(*accesses, lane)) update_atomically(*accesses, lane);
    }
  }
  give_garbage(warp, in, accesses.rejected());
  if (in.observes) note_poll(warp, in, first_address, lanes);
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
  if (!in.reaches_host) return;
  warp.require_order();
  warp.launch.operation.signals_host = true;
}

void run_nothing(Warp& /*warp*/, In /*in*/, Mask /*lanes*/) {}

void decode_hint(Decoder& decoder) {
  decoder.accept_prefixed("");
  decoder->run = run_nothing;
}

void decode_fence(Decoder& decoder) {
  // Asynchronous copies see memory as their threads do here, so these have nothing to order.
  if (decoder.choose({"proxy", "mbarrier_init"})) return decode_hint(decoder);
  decoder.accept_any({"sc", "acq_rel"});
  decoder->releases = !decoder.accept("acquire");
  decoder->acquires = !decoder.accept("release");
  decoder->reaches_host = decoder.accept("sys");
  if (!decoder->reaches_host && decoder.require({"cta", "gl", "gpu"}) == 0) decoder->scope = Scope::block;
  decoder->role = Role::fence;
  decoder->run = run_fence;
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
