#include "simulator/isa/mbarriers.hpp"

#include <map>

#include <fmt/format.h>

#include "simulator/isa/async_events.hpp"
#include "simulator/isa/lanewise.hpp"
#include "simulator/machine/access.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

constexpr std::uint32_t most_arrivals = (1U << 20) - 1;

// A barrier's bytes are opaque, so its state is kept apart from them.
struct Mbarrier {
  std::uint32_t expected = 0;  // arrivals in each phase
  std::uint32_t pending = 0;   // of those
  std::int64_t bytes_due = 0;  // from bulk copies; below zero if a copy ends before it is announced
  std::uint32_t phase = 0;

  void end_phase_if_complete() {
    if (pending != 0 || bytes_due != 0) return;
    pending = expected;
    ++phase;
  }
};

struct BlockMbarriers {
  std::map<Word, Mbarrier> at;
  std::uint64_t changes = 0;
};

// The block's count of changes when the warp last waited in vain.
struct LastVainWait {
  std::uint64_t changes = 0;
};

// What an instruction does to its barrier, in `variant`. The operand is in[1].
enum class MbarrierUpdate : std::uint8_t {
  arrive,             // so many times
  expect_and_arrive,  // so many bytes, and once
  expect,
  complete,
  await_copies,
  arrive_with_copies,
  complete_bulk_copy,
};

[[noreturn]] void fail_at_mbarrier(Warp& warp, In in, unsigned lane, const Finding& finding) {
  warp.require_order();
  warp.report(in, lane, finding);
  warp.device.fault = DeviceFault::trap;
  throw KernelAborted{};
}

Mbarrier& mbarrier_at(Warp& warp, In in, unsigned lane, Word address) {
  auto& barriers = warp.block.state.get<BlockMbarriers>().at;
  if (const auto found = barriers.find(address); found != barriers.end()) return found->second;
  // The access before this instruction has reported a bad address.
  if (std::array<std::byte, sizeof(Word)> bytes;
      address % sizeof(Word) != 0 || !peek(warp, lane, address, bytes)) {
    warp.require_order();
    warp.device.fault = DeviceFault::illegal_address;
    throw KernelAborted{};
  }
  fail_at_mbarrier(warp, in, lane,
                   {FindingKind::uninitialized_read, "use of a barrier that has not been initialised",
                    "Let one thread call init(&barrier, count), and put __syncthreads() between that and the "
                    "barrier's first use."});
}

// Calls visit(address, lanes) for each barrier that the lanes name.
template <typename Visit>
void for_each_mbarrier(Warp& warp, In in, Mask lanes, Visit visit) {
  while (lanes != 0) {
    const Word address = generic_address(warp, in, first_lane(lanes));
    Mask alike = 0;
    for (const unsigned lane : EachLane(lanes))
      alike |= generic_address(warp, in, lane) == address ? lane_bit(lane) : 0;
    visit(address, alike);
    lanes &= ~alike;
  }
}

void note_mbarrier_change(Warp& warp) {
  ++warp.block.state.get<BlockMbarriers>().changes;
  ++warp.block.effects.work.stores;
}

// Those who wait for one phase must not learn what has been released in the next.
Word key_of(Phase phase) {
  return phase.barrier * 2 + phase.number % 2;
}

void run_mbarrier_init(Warp& warp, In in, Mask lanes) {
  for (const unsigned lane : EachLane(lanes)) {
    const auto count = from_word<std::uint32_t>(warp[in.in[1]][lane]);
    if (count == 0 || count > most_arrivals) {
      fail_at_mbarrier(warp, in, lane,
                       {FindingKind::crash, fmt::format("a barrier is initialised for {} arrivals", count),
                        "The count is the number of threads that arrive in each phase, and at least 1."});
    }
    warp.block.state.get<BlockMbarriers>().at[generic_address(warp, in, lane)] = {count, count};
  }
  note_mbarrier_change(warp);
}

// `flag` also lowers the count of later phases.
void arrive_at_mbarrier(Warp& warp, In in, unsigned lane, Mbarrier& barrier, std::uint32_t count) {
  if (count > barrier.pending) {
    fail_at_mbarrier(warp, in, lane,
                     {FindingKind::barrier_divergence,
                      fmt::format("more arrivals ({}) than the barrier still expects in this phase ({})",
                                  count, barrier.pending),
                      "Initialise the barrier with the number of arrivals that each phase gets."});
  }
  barrier.pending -= count;
  if (in.flag) barrier.expected -= std::min(count, barrier.expected);
}

void update_mbarrier(Warp& warp, In in, unsigned lane, Mbarrier& barrier) {
  const auto operand = from_word<std::uint32_t>(warp[in.in[1]][lane]);
  // The token that an arrival returns.
  warp[in.out[0]][lane] = Word{barrier.phase} << 32 | barrier.pending;
  switch (static_cast<MbarrierUpdate>(in.variant)) {
    case MbarrierUpdate::arrive:
    case MbarrierUpdate::arrive_with_copies: arrive_at_mbarrier(warp, in, lane, barrier, operand); break;
    case MbarrierUpdate::expect_and_arrive: arrive_at_mbarrier(warp, in, lane, barrier, 1); [[fallthrough]];
    case MbarrierUpdate::expect: barrier.bytes_due += operand; break;
    case MbarrierUpdate::complete_bulk_copy:
      if (operand % bulk_piece_bytes != 0) {
        warp.report(
            in, lane,
            {FindingKind::misaligned,
             fmt::format("a bulk copy of {} bytes, which is no multiple of 16", operand),
             "cuda::aligned_size_t<16> promises that both addresses and the size are such multiples."});
      }
      [[fallthrough]];
    case MbarrierUpdate::complete: barrier.bytes_due -= operand; break;
    case MbarrierUpdate::await_copies: break;
  }
  barrier.end_phase_if_complete();
}

void announce_update(Warp& warp, In in, Mask lanes, Phase phase) {
  const auto update = static_cast<MbarrierUpdate>(in.variant);
  if (update == MbarrierUpdate::expect) return;
  if (update >= MbarrierUpdate::await_copies) {
    const bool is_bulk = update == MbarrierUpdate::complete_bulk_copy;
    warp.device.observers.notify(
        CopySync{{warp, in, lanes}, is_bulk ? CopyAction::hand_over_bulk : CopyAction::hand_over, 0, phase});
  }
  warp.device.observers.notify(Release{{warp, in, lanes}, key_of(phase)});
}

void run_mbarrier_update(Warp& warp, In in, Mask lanes) {
  for_each_mbarrier(warp, in, lanes, [&](Word address, Mask rest) {
    Mbarrier& barrier = mbarrier_at(warp, in, first_lane(rest), address);
    // A phase may end between two lanes.
    while (rest != 0) {
      const Phase phase{address, barrier.phase};
      const Mask before = rest;
      for (; rest != 0 && barrier.phase == phase.number; rest &= rest - 1)
        update_mbarrier(warp, in, first_lane(rest), barrier);
      announce_update(warp, in, before & ~rest, phase);
    }
  });
  warp.set_defined(in.out[0], lanes);
  note_mbarrier_change(warp);
}

// The operand is a token or, with `flag`, a parity. As on a GPU, only the parity of either counts.
void run_mbarrier_test(Warp& warp, In in, Mask lanes) {
  Mask passed = 0;
  for_each_mbarrier(warp, in, lanes, [&](Word address, Mask waiting) {
    const Mbarrier& barrier = mbarrier_at(warp, in, first_lane(waiting), address);
    const std::uint32_t current = barrier.phase;
    Mask ended = 0;
    for (const unsigned lane : EachLane(waiting)) {
      const Word awaited = warp[in.in[1]][lane] >> (in.flag ? 0 : 32);
      ended |= (awaited ^ current) % 2 != 0 ? lane_bit(lane) : 0;
    }
    passed |= ended;
    warp.device.observers.notify(MbarrierUse{{warp, in, ended != 0 ? ended : waiting},
                                             ended != 0,
                                             {address, current},
                                             barrier.pending,
                                             barrier.expected});
    if (ended != 0) warp.device.observers.notify(Acquire{{warp, in, ended}, key_of({address, current - 1})});
  });
  for (const unsigned lane : EachLane(lanes)) warp[in.out[0]][lane] = to_word(has_lane(passed, lane));
  warp.set_defined(in.out[0], lanes);

  // While the block's barriers move, its other warps get their turn at once. Only then does the warp spin.
  const std::uint64_t changes = warp.block.state.get<BlockMbarriers>().changes;
  warp.spin_detector.note_poll(passed, changes);
  if (passed != lanes && std::exchange(warp.state.get<LastVainWait>().changes, changes) != changes)
    warp.stall.make_way();
}

void run_mbarrier_inval(Warp& /*warp*/, In /*in*/, Mask /*lanes*/) {}

Word pending_count_of(In /*in*/, Word token) {
  return token & most_arrivals;
}

void set_mbarrier(Decoder& decoder, const Address& barrier, Handler handler, Register operand) {
  decoder->space = barrier.space;
  decoder->in[0] = barrier.base;
  decoder->offset = barrier.offset;
  decoder->in[1] = operand;
  decoder->run = handler;
  decoder.routine().orders_selectively = true;
}

// Each use also reads the barrier's bytes, which checks the address and that the initialisation came before.
void set_mbarrier_use(Decoder& decoder, const Address& barrier, Handler handler, Register operand) {
  decoder.emit(make_access(decoder, "ld.relaxed.cta.b64", barrier, temporaries(decoder, 1)));
  set_mbarrier(decoder, barrier, handler, operand);
  if (decoder->out[0] == no_register) decoder->out[0] = decoder.temporary();
}

void set_mbarrier_update(Decoder& decoder, const Address& barrier, MbarrierUpdate update, Register operand) {
  decoder->variant = static_cast<std::uint8_t>(update);
  set_mbarrier_use(decoder, barrier, run_mbarrier_update, operand);
}

void decode_mbarrier(Decoder& decoder) {
  decoder.set_type();
  if (decoder.accept("pending_count")) {
    decoder.set_operands(1);
    decoder->run = per_lane<pending_count_of>;
    return;
  }
  decoder.accept_any({"release", "acquire", "relaxed", "cta", "cluster", "noComplete"});
  const Space space = decoder.take_space();
  const bool has_result = decoder.operand(0).form != ptx::Operand::Form::address;
  if (has_result) decoder->out[0] = decoder.target(decoder.operand(0));
  const std::size_t place = has_result ? 1 : 0;
  const Address barrier = take_address(decoder, decoder.operand(place), space);
  const Register operand = decoder.operand_count() > place + 1
                               ? decoder.source(decoder.operand(place + 1), Type::b64)
                               : decoder.literal(1);
  if (decoder.accept("init")) {
    decoder.emit(make_access(decoder, "st.b64", barrier, {&operand, 1}));
    set_mbarrier(decoder, barrier, run_mbarrier_init, operand);
  } else if (decoder.accept("inval")) {
    // Every thread that holds a cuda::barrier may run its destructor, so the state stays for the others.
    set_mbarrier(decoder, barrier, run_mbarrier_inval, operand);
  } else if (decoder.choose({"test_wait", "try_wait"})) {
    decoder->flag = decoder.accept("parity");
    set_mbarrier_use(decoder, barrier, run_mbarrier_test, operand);
  } else if (const auto arrival = decoder.choose({"arrive", "arrive_drop"})) {
    decoder->flag = arrival == 1;
    const bool expects = decoder.accept("expect_tx");
    set_mbarrier_update(decoder, barrier,
                        expects ? MbarrierUpdate::expect_and_arrive : MbarrierUpdate::arrive, operand);
  } else {
    const bool expects = decoder.require({"expect_tx", "complete_tx"}) == 0;
    set_mbarrier_update(decoder, barrier, expects ? MbarrierUpdate::expect : MbarrierUpdate::complete,
                        operand);
  }
}

// Picks the lowest lane of the members, as the toolkit does to have one thread issue a bulk copy.
void run_elect(Warp& warp, In in, Mask lanes) {
  const Mask present = warp.rendezvous(in, lanes, in.in[0], in.in[0]);
  if (present == 0) return;
  for (const unsigned lane : EachLane(lanes)) {
    const unsigned leader = first_lane((present & from_word<Mask>(warp[in.in[0]][lane])) | lane_bit(lane));
    warp[in.out[0]][lane] = leader;
    warp[in.out[1]][lane] = to_word(lane == leader);
  }
  warp.set_defined(in.out[0], lanes);
  warp.set_defined(in.out[1], lanes);
}

void decode_elect(Decoder& decoder) {
  decoder.require({"sync"});
  decoder.set_operands(1);
  if (decoder->out[1] == no_register) decoder.reject();
  decoder->run = run_elect;
}

}  // namespace

void decode_copies_arrival(Decoder& decoder, const Address& barrier, bool arrives) {
  set_mbarrier_update(decoder, barrier,
                      arrives ? MbarrierUpdate::arrive_with_copies : MbarrierUpdate::await_copies,
                      decoder.literal(1));
}

void decode_bulk_completion(Decoder& decoder, const Address& barrier, Register bytes) {
  set_mbarrier_update(decoder, barrier, MbarrierUpdate::complete_bulk_copy, bytes);
}

std::span<const Opcode> mbarrier_opcodes() {
  static constexpr auto table = std::to_array<Opcode>({
      {"mbarrier", decode_mbarrier},
      {"elect", decode_elect},
  });
  return table;
}

}  // namespace warpgrade::sim
