#include "simulator/checkers/race_records.hpp"

#include "simulator/checkers/races.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

constexpr std::size_t most_deferred_reads = 4096;
// So many neighbouring lanes that use neighbouring words are checked as one vector.
constexpr unsigned run_length = 8;
constexpr Mask whole_run = (1U << run_length) - 1;

// The times that sort earlier records without looking anything up. The tests have no branches.
struct Epochs {
  Epochs(const Block& block, const BlockOrder& order, const Region& region)
      : settled(region.is_shared() ? order.last_barrier : order.launch->horizon),
        launch(block.launch.operation.started),
        slice(order.slice_start),
        recent(std::max(slice, order.last_barrier)) {}

  // Grows with the number of writers that could conflict with the earlier reader but not with this thread:
  // the bits in which the threads' numbers differ, and beyond any of those another block, then another
  // launch.
  unsigned distance(AccessRecord reader, unsigned thread) const {
    const Time time = reader.time();
    const unsigned elsewhere =
        only_if((time >= settled) & (time < slice), 2048 + only_if(time < launch, 2048));
    return elsewhere | only_if(time >= recent, reader.thread() ^ thread);
  }
  // True only where the times alone settle it. judge_conflict() looks into fences, warps and streams.
  bool is_ordered(AccessRecord record, unsigned thread) const {
    const Time time = record.time();
    return (time < settled) | ((time >= slice) & ((time < recent) | (record.thread() == thread)));
  }
  bool run_is_ordered(const AccessRecord* records, unsigned first_thread) const {
    unsigned unordered = 0;
    for (unsigned at = 0; at < run_length; ++at)
      unordered |= unsigned{!is_ordered(records[at], first_thread + at)};
    return unordered == 0;
  }

  Time settled;  // older ones are ordered before this access
  Time launch;
  Time slice;
  Time recent;  // since then the block has run without a break or a barrier
};

// Visits the lanes in order. `run(word, record)` gets the first of a run, and declines by returning false;
// `one(lane, word, record)` gets all other words.
template <typename Run, typename One>
void for_words(const WordAccesses& accessed, Run run, One one) {
  const unsigned words = (accessed.width + 3) / 4;
  const auto bytes = static_cast<unsigned>(low_bits(std::min(accessed.width, 4U)));
  for (unsigned first = 0; first < warp_size; first += run_length) {
    const Mask lanes = accessed.lanes & whole_run << first;
    const std::uint32_t* offsets = &accessed.offsets[first];
    if (lanes == whole_run << first && accessed.width == 4) {
      std::uint32_t gaps = 0;
      for (unsigned at = 0; at < run_length; ++at) gaps |= offsets[at] - offsets[0] - 4 * at;
      if (gaps == 0 && run(offsets[0] / 4, accessed.record.with(accessed.first_thread + first, bytes)))
        continue;
    }
    for (const unsigned lane : EachLane(lanes)) {
      const std::size_t offset = accessed.offsets[lane];
      const AccessRecord record =
          accessed.record.with(accessed.first_thread + lane, (bytes << (offset % 4)) & 0xF);
      for (std::size_t word = offset / 4; word < offset / 4 + words; ++word) one(lane, word, record);
    }
  }
}

void record_run(AccessRecord* records, AccessRecord first) {
  for (unsigned at = 0; at < run_length; ++at) records[at].bits = first.bits + at;
}

void judge_writes_before_read(const Access& access, const WordAccesses& accessed, Epochs epochs) {
  const AccessRecord* writes = access.region->access_records().writes.get();
  for_words(
      accessed,
      [&](std::size_t word, AccessRecord first) {
        return epochs.run_is_ordered(writes + word, first.thread());
      },
      [&](unsigned lane, std::size_t word, AccessRecord current) {
        if (!epochs.is_ordered(writes[word], current.thread()))
          judge_conflict(access, lane, word, current, writes[word]);
      });
}

void record_reads(const WordAccesses& accessed, Epochs epochs) {
  AccessRecords& records = accessed.region->access_records();
  records.latest_read = std::max(records.latest_read, accessed.record.time());
  AccessRecord* last = records.last_reads.get();
  AccessRecord* distant = records.distant_reads.get();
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
    record_run(last + word, first);
    return true;
  };
  for_words(accessed, run, [&](unsigned /*lane*/, std::size_t word, AccessRecord current) {
    const unsigned distance = epochs.distance(last[word], current.thread());
    if (distance != 0 && distance > epochs.distance(distant[word], current.thread()))
      distant[word] = last[word];
    last[word] = current;
  });
}

void record_each_deferred_read(Block& block) {
  const BlockOrder& order = block.state.get<BlockOrder>();
  for (const WordAccesses& accessed : order.launch->deferred_reads)
    record_reads(accessed, Epochs(block, order, *accessed.region));
  order.launch->deferred_reads.clear();
}

void check_reads(const Access& access) {
  Block& block = access.warp.block;
  const AccessRecords& records = access.region->access_records();
  const BlockOrder& order = block.state.get<BlockOrder>();
  const Epochs epochs(block, order, *access.region);
  const bool follows_writes = records.latest_write >= epochs.settled;
  if (access.region->is_shared() && !follows_writes) {
    std::vector<WordAccesses>& deferred = order.launch->deferred_reads;
    if (deferred.size() == most_deferred_reads) record_deferred_reads(block);
    deferred.emplace_back(access);
    return;
  }
  const WordAccesses accessed(access);
  if (follows_writes) judge_writes_before_read(access, accessed, epochs);
  record_reads(accessed, epochs);
}

void check_writes(const Access& access) {
  Block& block = access.warp.block;
  const BlockOrder& order = block.state.get<BlockOrder>();
  if (access.region->is_shared() && !order.launch->deferred_reads.empty()) record_deferred_reads(block);
  const WordAccesses accessed(access);
  const Epochs epochs(block, order, *access.region);
  AccessRecords& records = access.region->access_records();
  const bool follows_reads = records.latest_read >= epochs.settled;
  const bool is_atomic = accessed.record.strength() == Strength::atomic;
  records.latest_write = accessed.record.time();
  AccessRecord* writes = records.writes.get();
  AccessRecord* last = records.last_reads.get();
  AccessRecord* distant = records.distant_reads.get();
  const auto run = [&](std::size_t word, AccessRecord first) {
    const auto is_clear = [&](const AccessRecord* earlier) {
      return epochs.run_is_ordered(earlier + word, first.thread());
    };
    if (is_atomic || !is_clear(writes) || (follows_reads && !(is_clear(last) && is_clear(distant))))
      return false;
    record_run(writes + word, first);
    return true;
  };
  for_words(accessed, run, [&](unsigned lane, std::size_t word, AccessRecord current) {
    const auto check = [&](AccessRecord earlier) {
      if (!epochs.is_ordered(earlier, current.thread())) judge_conflict(access, lane, word, current, earlier);
    };
    check(writes[word]);
    if (records.latest_read >= epochs.settled) {
      check(last[word]);
      check(distant[word]);
    }
    // Later atomics will not conflict with this one, but may with the plain write that it replaces.
    if (is_atomic && writes[word].strength() == Strength::plain && writes[word].time() >= epochs.settled) {
      distant[word] = writes[word];
      records.latest_read = current.time();
    }
    writes[word] = current;
  });
}

}  // namespace

inline WordAccesses::WordAccesses(const Access& access)
    : offsets(access.offsets),
      region(access.region),
      record(AccessRecord::of(access.warp.device.history.now(), access.instruction.location,
                              access.instruction.strength, access.writes())),
      lanes(access.lanes),
      width(access.width),
      first_thread(access.warp.first_thread) {}

void check_and_record_reads(const Access& access) {
  fastest<check_reads>()(access);
}

void check_and_record_writes(const Access& access) {
  fastest<check_writes>()(access);
}

void record_deferred_reads(Block& block) {
  fastest<record_each_deferred_read>()(block);
}

}  // namespace warpgrade::sim
