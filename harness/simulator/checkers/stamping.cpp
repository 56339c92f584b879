#include "simulator/checkers/stamping.hpp"

#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

constexpr std::size_t most_deferred_reads = 4096;
// So many neighbouring lanes that use neighbouring words are checked as one vector.
constexpr unsigned run_length = 8;
constexpr Mask whole_run = (1U << run_length) - 1;

// The times that sort earlier stamps without looking anything up. The tests have no branches.
struct Epochs {
  Epochs(const Block& block, const Region& region)
      : settled(region.is_shared() ? block.order.last_barrier : block.launch.order.horizon),
        launch(block.launch.operation.started),
        slice(block.order.slice_start),
        recent(std::max(slice, block.order.last_barrier)) {}

  // Grows with the number of writers that could conflict with the earlier reader but not with this thread.
  unsigned distance(AccessRecord reader, unsigned thread) const {
    const Time time = reader.time();
    const unsigned elsewhere =
        only_if((time >= settled) & (time < slice), 2048 + only_if(time < launch, 2048));
    return elsewhere | only_if(time >= recent, reader.thread() ^ thread);
  }
  bool is_ordered(AccessRecord stamp, unsigned thread) const {
    const Time time = stamp.time();
    return (time < settled) | ((time >= slice) & ((time < recent) | (stamp.thread() == thread)));
  }
  bool run_is_ordered(const AccessRecord* stamps, unsigned first_thread) const {
    unsigned doubts = 0;
    for (unsigned at = 0; at < run_length; ++at)
      doubts |= unsigned{!is_ordered(stamps[at], first_thread + at)};
    return doubts == 0;
  }

  Time settled;  // older ones are ordered before this access
  Time launch;
  Time slice;
  Time recent;  // since then the block has run without a break or a barrier
};

// Visits the lanes in order. `run(word, stamp)` gets the first of a run, and declines by returning false;
// `one(lane, word, stamp)` gets all other words.
template <typename Run, typename One>
void for_words(const Touches& touches, Run run, One one) {
  const unsigned words = (touches.width + 3) / 4;
  const auto bytes = static_cast<unsigned>(low_bits(std::min(touches.width, 4U)));
  for (unsigned first = 0; first < warp_size; first += run_length) {
    const Mask lanes = touches.lanes & whole_run << first;
    const std::uint32_t* offsets = &touches.offsets[first];
    if (lanes == whole_run << first && touches.width == 4) {
      std::uint32_t gaps = 0;
      for (unsigned at = 0; at < run_length; ++at) gaps |= offsets[at] - offsets[0] - 4 * at;
      if (gaps == 0 && run(offsets[0] / 4, touches.stamp.with(touches.first_thread + first, bytes))) continue;
    }
    for (const unsigned lane : EachLane(lanes)) {
      const std::size_t offset = touches.offsets[lane];
      const AccessRecord stamp =
          touches.stamp.with(touches.first_thread + lane, (bytes << (offset % 4)) & 0xF);
      for (std::size_t word = offset / 4; word < offset / 4 + words; ++word) one(lane, word, stamp);
    }
  }
}

void stamp_run(AccessRecord* stamps, AccessRecord first) {
  for (unsigned at = 0; at < run_length; ++at) stamps[at].bits = first.bits + at;
}

void judge_writes_before_read(const Access& access, const Touches& touches, Epochs epochs) {
  const AccessRecord* writes = access.region->stamps().writes.get();
  for_words(
      touches,
      [&](std::size_t word, AccessRecord first) {
        return epochs.run_is_ordered(writes + word, first.thread());
      },
      [&](unsigned lane, std::size_t word, AccessRecord current) {
        if (!epochs.is_ordered(writes[word], current.thread()))
          judge_conflict(access, lane, word, current, writes[word]);
      });
}

void leave_reads(const Touches& touches, Epochs epochs) {
  AccessRecords& stamps = touches.region->stamps();
  stamps.latest_read = std::max(stamps.latest_read, touches.stamp.time());
  AccessRecord* last = stamps.last_reads.get();
  AccessRecord* distant = stamps.distant_reads.get();
  const auto run = [&](std::size_t word, AccessRecord first) {
    std::array<unsigned, run_length> distances;
    unsigned any = 0;
    for (unsigned at = 0; at < run_length; ++at)
      any |= distances[at] = epochs.distance(last[word + at], first.thread() + at);
    if (any != 0) {
      std::array<AccessRecord, run_length> kept;
      for (unsigned at = 0; at < run_length; ++at) {
        const Word old = distant[word + at].bits;
        const bool moves = distances[at] > epochs.distance({old}, first.thread() + at);
        kept[at].bits = old ^ ((old ^ last[word + at].bits) & (0 - Word{moves}));
      }
      std::ranges::copy(kept, distant + word);
    }
    stamp_run(last + word, first);
    return true;
  };
  for_words(touches, run, [&](unsigned /*lane*/, std::size_t word, AccessRecord current) {
    const unsigned distance = epochs.distance(last[word], current.thread());
    if (distance != 0 && distance > epochs.distance(distant[word], current.thread()))
      distant[word] = last[word];
    last[word] = current;
  });
}

void leave_deferred_reads(Block& block) {
  for (const Touches& touches : block.launch.order.deferred_reads)
    leave_reads(touches, Epochs(block, *touches.region));
  block.launch.order.deferred_reads.clear();
}

// The bytes that each lane reads and that another thread wrote.
void count_exchange(const Access& access, const AccessRecord* writes) {
  const unsigned first_thread = access.warp.first_thread;
  unsigned exchanged = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const unsigned writer = writes[std::size_t{access.offsets[lane]} / 4].thread();
    exchanged += only_if((writer != first_thread + lane) & ((access.lanes & lane_bits[lane]) != 0), 1);
  }
  access.warp.count(access.instruction, Counter::shared_exchanged_bytes,
                    std::uint64_t{exchanged} * access.width);
}

void check_reads(const Access& access) {
  Block& block = access.warp.block;
  const AccessRecords& stamps = access.region->stamps();
  const Epochs epochs(block, *access.region);
  const bool follows_writes = stamps.latest_write >= epochs.settled;
  if (access.region->is_shared()) count_exchange(access, stamps.writes.get());
  if (access.region->is_shared() && !follows_writes) {
    std::vector<Touches>& deferred = block.launch.order.deferred_reads;
    if (deferred.size() == most_deferred_reads) stamp_deferred_reads(block);
    deferred.emplace_back(access);
    return;
  }
  const Touches touches(access);
  if (follows_writes) judge_writes_before_read(access, touches, epochs);
  leave_reads(touches, epochs);
}

void check_writes(const Access& access) {
  if (access.region->is_shared()) stamp_deferred_reads(access.warp.block);
  const Touches touches(access);
  const Epochs epochs(access.warp.block, *access.region);
  AccessRecords& stamps = access.region->stamps();
  const bool follows_reads = stamps.latest_read >= epochs.settled;
  const bool is_atomic = touches.stamp.strength() == Strength::atomic;
  stamps.latest_write = touches.stamp.time();
  AccessRecord* writes = stamps.writes.get();
  AccessRecord* last = stamps.last_reads.get();
  AccessRecord* distant = stamps.distant_reads.get();
  const auto run = [&](std::size_t word, AccessRecord first) {
    const auto is_clear = [&](const AccessRecord* earlier) {
      return epochs.run_is_ordered(earlier + word, first.thread());
    };
    if (is_atomic || !is_clear(writes) || (follows_reads && !(is_clear(last) && is_clear(distant))))
      return false;
    stamp_run(writes + word, first);
    return true;
  };
  for_words(touches, run, [&](unsigned lane, std::size_t word, AccessRecord current) {
    const auto check = [&](AccessRecord earlier) {
      if (!epochs.is_ordered(earlier, current.thread())) judge_conflict(access, lane, word, current, earlier);
    };
    check(writes[word]);
    if (stamps.latest_read >= epochs.settled) {
      check(last[word]);
      check(distant[word]);
    }
    // Later atomics will not conflict with this one, but may with the plain write that it replaces.
    if (is_atomic && writes[word].strength() == Strength::plain && writes[word].time() >= epochs.settled) {
      distant[word] = writes[word];
      stamps.latest_read = current.time();
    }
    writes[word] = current;
  });
}

}  // namespace

inline Touches::Touches(const Access& access)
    : offsets(access.offsets),
      region(access.region),
      stamp(AccessRecord::of(access.warp.device.history.now(), access.instruction.location,
                             access.instruction.strength, access.writes())),
      lanes(access.lanes),
      width(access.width),
      first_thread(access.warp.first_thread) {}

void stamp_reads(const Access& access) {
  fastest<check_reads>()(access);
}

void stamp_writes(const Access& access) {
  fastest<check_writes>()(access);
}

void stamp_deferred_reads(Block& block) {
  if (!block.launch.order.deferred_reads.empty()) fastest<leave_deferred_reads>()(block);
}

}  // namespace warpgrade::sim
