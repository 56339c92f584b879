#include "simulator/checkers/races/shadow.hpp"

#include <utility>

namespace warpgrade::sim::races {
namespace {

// How many unordered accesses of one manner a byte keeps, from different warps.
constexpr unsigned rivals_under_barriers = 2;
constexpr unsigned most_rivals = 32;
constexpr unsigned rivals_when_large = 4;
constexpr std::size_t large_shadow = 1 << 18;  // entries

constexpr std::size_t least_log_bytes = 256 << 10;

struct Pairing {
  Hazard hazard = Hazard::none;
  bool stands_in = false;  // whatever conflicts with the earlier access does so with the later one
};

// By the later manner, then the earlier.
constexpr auto pairings = [] {
  std::array<std::array<Pairing, manner_count>, manner_count> table{};
  const auto hazard = [](std::size_t one, std::size_t other) {
    return hazard_between(static_cast<Manner>(one), static_cast<Manner>(other));
  };
  for (std::size_t later = 0; later < manner_count; ++later) {
    for (std::size_t earlier = 0; earlier < manner_count; ++earlier) {
      bool stands_in = true;
      for (std::size_t third = 0; third < manner_count; ++third)
        stands_in = stands_in && hazard(later, third) >= hazard(earlier, third);
      table[later][earlier] = {hazard(later, earlier), stands_in};
    }
  }
  return table;
}();

Pairing pairing_of(Manner later, Manner earlier) {
  return pairings[static_cast<std::size_t>(later)][static_cast<std::size_t>(earlier)];
}

std::uint32_t bytes_at(std::uint32_t offset, unsigned count) {
  return static_cast<std::uint32_t>(low_bits(count) << (offset % sector_size));
}

// Each byte of the two belongs to one thread, and to the same in both.
bool have_same_owners(const Touch& first, const Touch& second) {
  return first.lanes == second.lanes && first.stride == second.stride &&
         (first.stride != 0 || (first.lanes & (first.lanes - 1)) == 0);
}

// Adds the touch to an earlier one that differs only in its bytes or only in its lanes.
bool merge_into(Touch& earlier, const Touch& touch) {
  if (earlier.time != touch.time || earlier.warp != touch.warp || earlier.location != touch.location ||
      earlier.manner != touch.manner || earlier.stride != touch.stride)
    return false;
  if (earlier.lanes != touch.lanes && (touch.stride != 0 || earlier.bytes != touch.bytes)) return false;
  earlier.bytes |= touch.bytes;
  earlier.lanes |= touch.lanes;
  return true;
}

}  // namespace

// The earlier touches of a sector that are like a new one, and that it does not stand in for.
struct Shadow::Rivals {
  std::array<Touch*, 2 * most_rivals> others;  // of other warps, newest first
  unsigned count = 0;
  unsigned in_own_warp = 0;
};

Shadow::Shadow(std::size_t bytes, bool orders_selectively)
    : bytes_(bytes), orders_selectively_(orders_selectively) {}

void Shadow::clear() {
  written_ = not_updated_ = deferred_ = {};
  log_.clear();
  logged_offsets_.clear();
  first_link_ += entries_.size();
  entries_.clear();
  free_ = 0;
  if (first_link_ < ~Link{0} / 2) return;
  heads_ = {};
  first_link_ = 1;
}

void Shadow::record(const Access& access, Tick now, Epoch epoch, Judge judge) {
  const Instruction& instruction = access.instruction;
  const Manner manner = manner_of(instruction);
  const Summary summary{{.time = now,
                         .lanes = access.lanes,
                         .location = instruction.location,
                         .warp = static_cast<std::uint8_t>(access.warp.first_thread / warp_size),
                         .manner = manner},
                        epoch,
                        access.span.lowest,
                        static_cast<std::uint8_t>(access.width),
                        access.pattern,
                        instruction.observes && instruction.idiom != Idiom::slot};
  const Hull hull{access.span.lowest, access.span.highest + access.width - 1};
  const bool updates = manner == Manner::update || (manner == Manner::block_update && epoch.resumed == 0);
  const bool is_apart = writes(manner) ? updates && !not_updated_.overlaps(hull) : !written_.overlaps(hull);
  if (writes(manner)) written_.add(hull);
  if (!updates) not_updated_.add(hull);
  if (is_apart) {
    deferred_.add(hull);
    return defer(summary, access.offsets);
  }
  if (deferred_.overlaps(hull)) enter_deferred();
  access_ = &access;
  judge_ = judge;
  enter(summary, &access.offsets);
}

inline void Shadow::defer(const Summary& summary, const Offsets& offsets) {
  log_.push_back(summary);
  if (summary.pattern == Pattern::scattered) logged_offsets_.push_back(offsets);
  const std::size_t used = log_.size() * sizeof(Summary) + logged_offsets_.size() * sizeof(Offsets);
  if (used > least_log_bytes + bytes_ / 2) enter_deferred();
}

void Shadow::enter_deferred() {
  judge_ = nullptr;
  const Offsets* offsets = logged_offsets_.data();
  for (const Summary& summary : log_)
    enter(summary, summary.pattern == Pattern::scattered ? offsets++ : nullptr);
  log_.clear();
  logged_offsets_.clear();
  deferred_ = {};
}

void Shadow::enter(const Summary& summary, const Offsets* offsets) {
  if (heads_.get() == nullptr) heads_ = Zeroed<Link>(bytes_ / sector_size);
  if (summary.pattern == Pattern::scattered) return enter_scattered(summary, *offsets);
  Touch touch = summary.touch;
  if (summary.pattern == Pattern::uniform) {
    if (pairing_of(touch.manner, touch.manner).hazard == Hazard::race)
      return enter_scattered(summary, *offsets);
    touch.bytes = bytes_at(summary.lowest, summary.width);
    return enter_touch(summary, summary.lowest / sector_size, touch);
  }
  const unsigned shift = std::countr_zero(summary.width);
  touch.stride = shift + 1;
  const std::size_t end = summary.lowest + std::size_t{warp_size} * summary.width;
  for (std::size_t at = summary.lowest; at < end; at += sector_size - at % sector_size) {
    touch.bytes = bytes_at(at, std::min<std::size_t>(end - at, sector_size));
    touch.lanes = ((at - summary.lowest) >> shift) - (at % sector_size >> shift);
    enter_touch(summary, at / sector_size, touch);
  }
}

// Lanes in a row make one touch if they have neighbouring elements, or one that they may share.
void Shadow::enter_scattered(const Summary& summary, const Offsets& offsets) {
  const bool may_share = pairing_of(summary.touch.manner, summary.touch.manner).hazard != Hazard::race;
  const unsigned shift = std::countr_zero(summary.width);
  for (Mask rest = summary.touch.lanes; rest != 0;) {
    const unsigned first = first_lane(rest);
    const std::uint32_t start = offsets[first];
    const auto continues = [&](unsigned lane, std::uint32_t offset) {
      return lane < warp_size && has_lane(rest, lane) && offsets[lane] == offset &&
             offset / sector_size == start / sector_size;
    };
    Touch touch = summary.touch;
    unsigned count = 1;
    while (continues(first + count, start + (count << shift))) ++count;
    touch.bytes = bytes_at(start, count << shift);
    if (count > 1) {
      touch.stride = shift + 1;
      touch.lanes = first - (start % sector_size >> shift);
    } else {
      while (may_share && continues(first + count, start)) ++count;
      touch.lanes = static_cast<Mask>(low_bits(count) << first);
    }
    rest &= ~static_cast<Mask>(low_bits(count) << first);
    enter_touch(summary, start / sector_size, touch);
  }
}

// Has the earlier touch judged, and takes from it what the new one stands in for.
inline void Shadow::supersede(const Summary& summary, const Touch& touch, Touch& earlier,
                              Rivals& rivals) const {
  const Pairing pairing = pairing_of(touch.manner, earlier.manner);
  const bool in_block = earlier.time >= summary.epoch.resumed;
  const bool in_warp = in_block && earlier.warp == touch.warp;
  const bool ordered =
      (in_block && earlier.time < summary.epoch.barrier) || (in_warp && have_same_owners(touch, earlier));
  if (!ordered && pairing.hazard != Hazard::none && judge_ != nullptr) judge_(*access_, touch, earlier);
  // An atomic write comes before all that follows a read of its value, or of a later one. One with a block's
  // scope is kept for other blocks to meet.
  const bool is_observed =
      summary.observes && writes(earlier.manner) && pairing.hazard != Hazard::race &&
      (!is_block_scoped(earlier.manner) || pairing.stands_in || summary.epoch.resumed == 0);
  // NOLINTNEXTLINE(bugprone-branch-clone): the tests between the equal branches must come first
  if (is_observed || (pairing.stands_in && (ordered || pairing.hazard == Hazard::race))) {
    earlier.bytes &= ~touch.bytes;
  } else if (earlier.manner != touch.manner) {
    return;
  } else if (!in_warp) {
    if (rivals.count < rivals.others.size()) rivals.others[rivals.count++] = &earlier;
  } else if ((touch.stride == 0 && earlier.stride == 0 && (earlier.lanes & ~touch.lanes) == 0) ||
             ++rivals.in_own_warp > 2 * warp_size) {
    earlier.bytes &= ~touch.bytes;
  }
}

// Each byte keeps its oldest rival, which is the most distant, and the newest ones.
void Shadow::thin_out(const Rivals& rivals, std::uint32_t bytes) const {
  unsigned kept = rivals_under_barriers;
  if (orders_selectively_) kept = entries_.size() < large_shadow ? most_rivals : rivals_when_large;
  std::uint32_t have_older = 0;
  for (unsigned at = rivals.count; at > kept - rivals_under_barriers; --at) {
    Touch& rival = *rivals.others[at - 1];
    have_older |= std::exchange(rival.bytes, rival.bytes & ~(bytes & have_older));
  }
}

inline void Shadow::enter_touch(const Summary& summary, std::size_t sector, const Touch& touch) {
  Link& head = heads_.get()[sector];
  Rivals rivals;
  // Lanes that come back to a bin of a histogram, say, join the entry that their warp has there.
  const bool may_join = !writes(touch.manner) || (writes_atomically(touch.manner) && !summary.observes);
  bool has_joined = false;
  for (Link* link = &head; *link >= first_link_;) {
    Entry& entry = entries_[*link - first_link_];
    if ((entry.touch.bytes & touch.bytes) != 0) {
      if (!may_join || !merge_into(entry.touch, touch)) {
        supersede(summary, touch, entry.touch, rivals);
      } else if (judge_ == nullptr) {
        return;
      } else {
        has_joined = true;
      }
    }
    if (entry.touch.bytes != 0) {
      link = &entry.next;
      continue;
    }
    const Link emptied = std::exchange(*link, entry.next);
    entry.next = std::exchange(free_, emptied);
  }
  if (rivals.count >= rivals_under_barriers) thin_out(rivals, touch.bytes);
  if (has_joined) return;
  Touch added = touch;
  // The lanes take turns, and the last has observed the others.
  if (summary.observes && writes(touch.manner) && touch.stride == 0)
    added.lanes = std::bit_floor(touch.lanes);
  if (head >= first_link_ && merge_into(entries_[head - first_link_].touch, added)) return;
  if (free_ == 0) {
    entries_.push_back({added, head});
    head = first_link_ + entries_.size() - 1;
    return;
  }
  Entry& entry = entries_[free_ - first_link_];
  const Link next_free = entry.next;
  entry = {added, head};
  head = std::exchange(free_, next_free);
}

}  // namespace warpgrade::sim::races
