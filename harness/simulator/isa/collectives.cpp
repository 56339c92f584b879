// What threads do together: barriers, shuffles, votes, matches and reductions.
#include "simulator/isa/atomics.hpp"
#include "simulator/isa/lanewise.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

// In a warp operation in[0] is the value offered, and this operand the mask of members.
constexpr std::size_t members_operand = 3;

Mask rendezvous(Warp& warp, In in, Mask lanes) {
  return warp.rendezvous(in, lanes, in.in[members_operand], in.in[0]);
}

Mask partners_of(Warp& warp, In in, unsigned lane, Mask present) {
  return present & static_cast<Mask>(warp[in.in[members_operand]][lane]);
}

// Sets a lane's result, which is undefined if what any of the `sources` offered is.
void set_result(Warp& warp, Register result, unsigned lane, Word value, Mask sources) {
  warp[result][lane] = value;
  const Mask undefined = warp.exchange().undefined & sources;
  if (undefined == 0) return warp.set_defined(result, lane_bit(lane));
  warp.set_undefined(result, lane, warp.exchange().origins[first_lane(undefined)]);
}

// Takes `values` operands and then the members.
void take_warp_operands(Decoder& decoder, std::size_t values) {
  decoder.require({"sync"});
  decoder.set_type();
  decoder.set_operands(values + 1);
  std::swap(decoder->in[values], decoder->in[members_operand]);
  if (decoder->out[1] == no_register) decoder->out[1] = decoder.temporary();
}

enum class ShuffleMode : std::uint8_t { up, down, butterfly, index };

// For each lane, the one that it reads: itself, if the one that it names lies outside its segment. Returns
// the lanes for which that is not so.
LANE_INLINE Mask find_shuffle_sources(ShuffleMode mode, const Lanes& selectors, const Lanes& bounds,
                                      Offsets& sources) {
  return lanes_where([&](unsigned number) {
    const auto lane = static_cast<int>(number);
    const auto amount = static_cast<int>(selectors[number] % warp_size);
    const auto segment = static_cast<int>((bounds[number] >> 8) % warp_size);
    const int first = lane & segment;
    const int limit = first | (static_cast<int>(bounds[number] % warp_size) & ~segment);
    int source = mode == ShuffleMode::up ? lane - amount : lane + amount;
    source = mode == ShuffleMode::butterfly ? lane ^ amount : source;
    source = mode == ShuffleMode::index ? first | (amount & ~segment) : source;
    const bool inside = mode == ShuffleMode::up ? source >= limit : source <= limit;
    sources[number] = inside ? source : lane;
    return inside;
  });
}

void run_shuffle(Warp& warp, In in, Mask lanes) {
  const Mask present = rendezvous(warp, in, lanes);
  if (present == 0) return;
  warp.device.observers.notify(Shuffle{{warp, in, lanes}});
  Offsets sources;
  const Mask inside = fastest<find_shuffle_sources>()(static_cast<ShuffleMode>(in.variant), warp[in.in[1]],
                                                      warp[in.in[2]], sources);
  const Exchange& exchange = warp.exchange();
  Lanes& results = warp[in.out[0]];
  Lanes& flags = warp[in.out[1]];
  for_lanes(lanes, [&](std::size_t lane) {
    results[lane] = exchange.values[sources[lane]];
    flags[lane] = (inside >> lane) & 1;
  });
  warp.set_defined(in.out[0], lanes);
  warp.set_defined(in.out[1], lanes);
  if (present == all_lanes && exchange.undefined == 0) return;
  for (const unsigned lane : EachLane(lanes)) {
    const unsigned source = sources[lane];
    if (has_lane(present, source)) {
      set_result(warp, in.out[0], lane, results[lane], lane_bit(source));
    } else {
      // Zero is what the hardware tends to give.
      results[lane] = 0;
      warp.set_undefined(in.out[0], lane, trace_absent_lane(warp, in, lane, source));
    }
  }
}

void decode_shuffle(Decoder& decoder) {
  decoder->variant = decoder.require({"up", "down", "bfly", "idx"});
  take_warp_operands(decoder, 3);
  decoder->run = run_shuffle;
}

void run_vote(Warp& warp, In in, Mask lanes) {
  const Mask present = rendezvous(warp, in, lanes);
  if (present == 0) return;
  const Mask true_votes = true_lanes(warp.exchange().values);
  for (const unsigned lane : EachLane(lanes)) {
    const Mask voters = partners_of(warp, in, lane, present);
    const Mask ballot = voters & true_votes;
    const std::array<Word, 4> results = {to_word(ballot == voters), to_word(ballot != 0),
                                         to_word(ballot == 0 || ballot == voters), ballot};
    // Programs mask out the bits of a ballot that they have no use for, so only a wholly undefined vote
    // counts as such.
    set_result(warp, in.out[0], lane, results[in.variant],
               (voters & ~warp.exchange().undefined) == 0 ? voters : 0);
  }
}

void decode_vote(Decoder& decoder) {
  decoder->variant = decoder.require({"all", "any", "uni", "ballot"});
  take_warp_operands(decoder, 1);
  decoder->run = run_vote;
}

// `flag` asks whether all match.
void run_match(Warp& warp, In in, Mask lanes) {
  const Mask present = rendezvous(warp, in, lanes);
  if (present == 0) return;
  const Lanes& values = warp.exchange().values;
  for (const unsigned lane : EachLane(lanes)) {
    const Mask partners = partners_of(warp, in, lane, present);
    Mask alike = 0;
    for (const unsigned other : EachLane(partners))
      alike |= in.extend(values[other]) == in.extend(values[lane]) ? lane_bit(other) : 0;
    set_result(warp, in.out[0], lane, in.flag && alike != partners ? 0 : alike, lane_bit(lane));
    set_result(warp, in.out[1], lane, to_word(alike == partners), lane_bit(lane));
  }
}

void decode_match(Decoder& decoder) {
  decoder->flag = decoder.require({"any", "all"}) == 1;
  take_warp_operands(decoder, 1);
  decoder->run = run_match;
}

void run_reduction(Warp& warp, In in, Mask lanes) {
  const Mask present = rendezvous(warp, in, lanes);
  if (present == 0) return;
  warp.device.observers.notify(Shuffle{{warp, in, lanes}});
  for (const unsigned lane : EachLane(lanes)) {
    const Mask partners = partners_of(warp, in, lane, present);
    Word total = warp.exchange().values[lane];
    for (const unsigned other : EachLane(partners & ~lane_bit(lane)))
      total = atomic_result(in, false, total, warp.exchange().values[other], 0);
    set_result(warp, in.out[0], lane, total, partners);
  }
}

void decode_reduction(Decoder& decoder) {
  take_warp_operands(decoder, 1);
  take_atomic_operation(decoder);
  decoder->run = run_reduction;
}

void run_active_mask(Warp& warp, In in, Mask lanes) {
  for (const unsigned lane : EachLane(lanes)) set_result(warp, in.out[0], lane, lanes, 0);
}

void decode_active_mask(Decoder& decoder) {
  decoder.set_type();
  decoder.set_operands(0);
  decoder->run = run_active_mask;
}

void run_warp_barrier(Warp& warp, In in, Mask lanes) {
  const Mask present = rendezvous(warp, in, lanes);
  // Tiles of a warp each name their own members.
  for (Mask rest = present == 0 ? 0 : lanes; rest != 0;) {
    const Mask group = partners_of(warp, in, first_lane(rest), present) | lane_bit(first_lane(rest));
    warp.device.observers.notify(WarpSync{{warp, in, group}});
    rest &= ~group;
  }
}

// The operands are the barrier's number, its threads and a predicate. `flag` arrives without waiting.
void run_barrier(Warp& warp, In in, Mask lanes) {
  const unsigned leader = first_lane(lanes);
  const auto number = static_cast<unsigned>(warp[in.in[0]][leader] % Block::barrier_count);
  const bool reduces = static_cast<BarrierReduction>(in.variant) != BarrierReduction::none;
  const auto expected = from_word<unsigned>(warp[in.in[1]][leader]);
  warp.block.arrive(number, expected, lanes, reduces ? true_lanes(warp[in.in[2]]) : 0);
  warp.device.observers.notify(BarrierArrival{{warp, in, lanes}, number, expected});
  warp.stall.note_barrier();
  if (!in.flag) warp.park({&warp.frame(), &in, lanes, Wait::barrier, number});
}

void decode_barrier(Decoder& decoder) {
  if (decoder.accept("warp")) {
    decoder.require({"sync"});
    decoder->in[0] = decoder->in[members_operand] = decoder.source(decoder.operand(0), Type::b32);
    decoder->run = run_warp_barrier;
    return;
  }
  decoder.accept_any({"cta", "aligned"});
  const std::uint8_t action = decoder.require({"sync", "arrive", "red"});
  decoder->flag = action == 1;
  decoder->variant = static_cast<std::uint8_t>(BarrierReduction::none);
  std::size_t first = 0;
  std::size_t end = decoder.operand_count();
  if (action == 2) {
    decoder->variant = decoder.require({"popc", "and", "or"});
    decoder.set_type();
    decoder->out[0] = decoder.target(decoder.operand(first++));
    decoder->in[2] = decoder.source(decoder.operand(--end), Type::pred);
  }
  decoder->in[0] = decoder.source(decoder.operand(first), Type::u32);
  decoder->in[1] =
      first + 1 < end ? decoder.source(decoder.operand(first + 1), Type::u32) : decoder.literal(0);
  decoder.routine().orders_selectively |= first + 1 < end;
  decoder->role = Role::barrier;
  decoder->run = run_barrier;
}

}  // namespace

std::span<const Opcode> collective_opcodes() {
  static constexpr auto table = std::to_array<Opcode>({
      {"bar", decode_barrier},
      {"barrier", decode_barrier},
      {"shfl", decode_shuffle},
      {"vote", decode_vote},
      {"match", decode_match},
      {"redux", decode_reduction},
      {"activemask", decode_active_mask},
  });
  return table;
}

}  // namespace warpgrade::sim
