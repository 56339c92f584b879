// shared-race with an asynchronous copy, which may write at any time between its issue and its wait.
// Any access to its target in between is reported here. The race checker sees a store at each end of that
// time, and so finds the accesses that ran before or after it but are not ordered so.
#include <list>
#include <map>

#include <fmt/format.h>

#include "simulator/checkers/checkers.hpp"
#include "simulator/isa/async_events.hpp"

namespace warpgrade::sim {
namespace {

// Of one warp. Beyond these, the oldest copies count as complete. Bulk pieces can fill all shared memory.
constexpr std::size_t most_copies_in_flight = 1 << 14;
constexpr std::size_t most_groups_in_flight = 1 << 10;

// A warp numbers its copy instructions as it runs them, from 1.
using CopyNumber = std::uint32_t;

struct CopyInFlight {
  Access store;
  CopyNumber number;
  Mask lanes;            // whose part is not complete
  Mask handed_over = 0;  // to a barrier
};

// Some lanes' copies with numbers in [first, end).
struct CopyRange {
  Mask lanes;
  CopyNumber first;
  CopyNumber end;
  bool bulk = false;

  bool holds(const CopyInFlight& copy) const {
    return copy.number >= first && copy.number < end && is_bulk_piece(copy.store.instruction) == bulk;
  }
};

struct WarpCopies {
  std::list<CopyInFlight> in_flight;
  CopyNumber next = 1;
  std::deque<CopyRange> groups;                     // each with all copies before it
  std::array<CopyNumber, warp_size> bulk_starts{};  // of the bulk copy that each lane issues next
};

struct WordInFlight {
  CopyNumber number = 0;  // 0 if no copy is on its way here
  std::uint16_t thread = 0;
  LocationId location = unknown_location;
};

struct HandedCopies {
  Phase phase;
  Warp* warp;
  CopyRange range;
};

struct BlockCopies {
  std::size_t in_flight = 0;
  std::map<const Region*, std::vector<WordInFlight>> words;
  std::vector<HandedCopies> handed;
};

struct CopiesWatched {
  bool subscribed = false;
};

std::span<WordInFlight> words_of(std::vector<WordInFlight>& words, const Access& access, unsigned lane) {
  return std::span(words).subspan(access.offsets[lane] / 4, (access.width + 3) / 4);
}

void announce_late_write(const CopyInFlight& copy, Mask lanes) {
  Access store = copy.store;
  if (lanes != store.lanes) {
    store.lanes = lanes;
    for (const unsigned lane : EachLane(~lanes)) store.offsets[lane] = store.offsets[first_lane(lanes)];
    store.span = span_of(store.offsets);
    store.pattern = store.in_eights = Pattern::scattered;
  }
  store.warp.device.observers.notify(LateWrite{store});
}

// A barrier's phase has released the stores as they were issued, so only a thread's own wait repeats them.
void complete_copies(Warp& warp, const CopyRange& range, bool by_own_wait) {
  auto& own = warp.state.get<WarpCopies>();
  auto& block = warp.block.state.get<BlockCopies>();
  for (auto copy = own.in_flight.begin(); copy != own.in_flight.end() && copy->number < range.end;) {
    const Mask lanes = range.holds(*copy) ? copy->lanes & range.lanes : 0;
    std::vector<WordInFlight>& words = block.words[copy->store.region];
    for (const unsigned lane : EachLane(lanes)) {
      for (WordInFlight& word : words_of(words, copy->store, lane)) {
        if (word.number == copy->number && word.thread == warp.first_thread + lane) word = {};
      }
    }
    if (by_own_wait && (lanes & ~copy->handed_over) != 0)
      announce_late_write(*copy, lanes & ~copy->handed_over);
    copy->lanes &= ~lanes;
    if (copy->lanes == 0) --block.in_flight;
    copy = copy->lanes == 0 ? own.in_flight.erase(copy) : std::next(copy);
  }
}

void start_copy(const Access& store) {
  Warp& warp = store.warp;
  auto& own = warp.state.get<WarpCopies>();
  auto& block = warp.block.state.get<BlockCopies>();
  if (own.in_flight.size() == most_copies_in_flight) {
    const CopyInFlight& oldest = own.in_flight.front();
    complete_copies(warp, {all_lanes, 0, oldest.number + 1, is_bulk_piece(oldest.store.instruction)}, false);
  }
  std::vector<WordInFlight>& words = block.words[store.region];
  words.resize((store.region->size + 3) / 4);
  for (const unsigned lane : EachLane(store.lanes)) {
    std::ranges::fill(words_of(words, store, lane),
                      WordInFlight{own.next, static_cast<std::uint16_t>(warp.first_thread + lane),
                                   store.instruction.location});
  }
  own.in_flight.push_back({store, own.next++, store.lanes});
  ++block.in_flight;
  warp.count(store.instruction, Counter::async_copy_bytes, store.width * lane_count(store.lanes));
}

// Two copies of the same data are harmless, and the race checker only warns of them.
bool repeats_copy(const Access& access, unsigned lane) {
  const Instruction& store = access.instruction;
  if (!store.asynchronous) return false;
  for (unsigned word = 0; word < store.count; ++word) {
    std::array<std::byte, 4> held;
    read_region(*access.region, access.offsets[lane] + 4 * word, held);
    if (std::bit_cast<std::uint32_t>(held) != from_word<std::uint32_t>(access.warp[store.in[1 + word]][lane]))
      return false;
  }
  return true;
}

void report_use_in_flight(const Access& access, unsigned lane, std::size_t word, const WordInFlight& copy) {
  Warp& warp = access.warp;
  const Instruction& instruction = access.instruction;
  warp.log().report({FindingKind::shared_race, instruction.location, copy.location}, [&] {
    Finding finding = warp.finding(
        FindingKind::shared_race, instruction, lane, "",
        "A stage may be used only after its copies have been committed and waited for, and a barrier must "
        "follow the wait if other threads made them: __syncthreads() alone does not wait for a copy. A stage "
        "may be refilled only after a barrier that follows its last use.");
    const std::size_t offset = std::max<std::size_t>(4 * word, access.offsets[lane]);
    const std::string element = name_element(finding, *access.region, static_cast<std::int64_t>(offset),
                                             ptx::bytes_of(instruction.type));
    const Dim3& shape = warp.launch.operation.block;
    const std::string issuer = "thread " + thread_text(shape, copy.thread);
    finding.message =
        fmt::format("thread {} {} {} while {} asynchronous copy to it may be in flight",
                    thread_text(shape, warp.first_thread + lane), access.writes() ? "writes" : "reads",
                    element, copy.thread == warp.first_thread + lane ? "its own" : issuer + "'s");
    warp.device.locations.relate(finding, copy.location, issuer + " starts the copy here");
    return finding;
  });
}

void check_against_copies(const Access& access) {
  auto& block = access.warp.block.state.get<BlockCopies>();
  if (block.in_flight == 0) return;
  const auto found = block.words.find(access.region);
  if (found == block.words.end()) return;
  for (const unsigned lane : EachLane(access.lanes)) {
    for (const WordInFlight& word : words_of(found->second, access, lane)) {
      if (word.number == 0) continue;
      if (!repeats_copy(access, lane)) report_use_in_flight(access, lane, &word - found->second.data(), word);
      break;
    }
  }
}

void watch_copies(const Access& access) {
  if (!access.region->is_shared()) return;
  check_against_copies(access);
  if (access.instruction.asynchronous && access.writes()) start_copy(access);
}

void wait_for_groups(Warp& warp, Mask lanes, unsigned groups_left) {
  auto& own = warp.state.get<WarpCopies>();
  std::array<unsigned, warp_size> later_groups{};
  for (auto group = own.groups.rbegin(); group != own.groups.rend() && lanes != 0; ++group) {
    Mask due = 0;
    for (const unsigned lane : EachLane(group->lanes & lanes))
      due |= later_groups[lane]++ == groups_left ? lane_bit(lane) : 0;
    if (due != 0) complete_copies(warp, {due, 0, group->end}, true);
    lanes &= ~due;
  }
}

void commit_group(Warp& warp, Mask lanes) {
  auto& own = warp.state.get<WarpCopies>();
  if (own.groups.size() == most_groups_in_flight) complete_copies(warp, own.groups.front(), false);
  const CopyNumber oldest = own.in_flight.empty() ? own.next : own.in_flight.front().number;
  while (!own.groups.empty() &&
         (own.groups.front().end <= oldest || own.groups.size() == most_groups_in_flight))
    own.groups.pop_front();
  own.groups.push_back({lanes, 0, own.next});
}

void hand_over(Warp& warp, const CopyRange& range, Phase phase) {
  bool any = false;
  for (CopyInFlight& copy : warp.state.get<WarpCopies>().in_flight) {
    if (!range.holds(copy) || (copy.lanes & range.lanes) == 0) continue;
    copy.handed_over |= range.lanes;
    any = true;
  }
  if (!any) return;
  std::vector<HandedCopies>& handed = warp.block.state.get<BlockCopies>().handed;
  if (handed.size() == most_copies_in_flight) {
    for (const HandedCopies& old : std::exchange(handed, {})) complete_copies(*old.warp, old.range, false);
  }
  handed.push_back({phase, &warp, range});
}

void follow_copy_sync(const CopySync& event) {
  Warp& warp = event.warp;
  auto& own = warp.state.get<WarpCopies>();
  switch (event.action) {
    case CopyAction::commit: return commit_group(warp, event.lanes);
    case CopyAction::wait_for_groups: return wait_for_groups(warp, event.lanes, event.groups_left);
    case CopyAction::wait_for_all: return complete_copies(warp, {event.lanes, 0, own.next}, true);
    case CopyAction::hand_over: return hand_over(warp, {event.lanes, 0, own.next}, event.phase);
    case CopyAction::hand_over_bulk: break;
  }
  for (const unsigned lane : EachLane(event.lanes)) {
    const CopyNumber first = std::exchange(own.bulk_starts[lane], own.next);
    hand_over(warp, {lane_bit(lane), first, own.next, true}, event.phase);
  }
}

// The first thread to see a phase end completes its copies for all. Whether the others may read them is then
// for the race checker to say.
void complete_handed_copies(const MbarrierUse& event) {
  if (!event.has_ended) return;
  std::erase_if(event.warp.block.state.get<BlockCopies>().handed, [&](const HandedCopies& handed) {
    if (handed.phase.barrier != event.current.barrier || handed.phase.number == event.current.number)
      return false;
    complete_copies(*handed.warp, handed.range, false);
    return true;
  });
}

// Programs without such copies do not pay for a look at every access.
void watch_copies_if_needed(const LaunchStart& event) {
  Device& device = event.launch.device;
  const Routine& kernel = event.launch.kernel;
  if (!kernel.copies_asynchronously && !(kernel.calls_functions && device.program.has_opcode("cp"))) return;
  if (!std::exchange(device.state.get<CopiesWatched>().subscribed, true))
    device.observers.subscribe_first(watch_copies);
}

}  // namespace

void subscribe_copies_in_flight(Observers& observers) {
  observers.subscribe(watch_copies_if_needed);
  observers.subscribe(follow_copy_sync);
  observers.subscribe(complete_handed_copies);
}

}  // namespace warpgrade::sim
