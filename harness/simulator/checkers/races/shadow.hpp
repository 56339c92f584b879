// The shadow of one region: the accesses that a later one may still race with. Each sector has a list of
// them, newest first, and an access leaves that list once a later one stands in for it. Reads and atomic
// updates that lie apart from all that could conflict with them only go into a log, and most never leave it.
#pragma once

#include <vector>

#include "simulator/checkers/races/touch.hpp"
#include "simulator/machine/access.hpp"
#include "simulator/memory/zeroed.hpp"

namespace warpgrade::sim::races {

// What the time of an earlier touch alone says about it.
struct Epoch {
  Tick resumed = 0;  // from then on it is the running block's
  Tick barrier = 0;  // and if it is that, it is ordered when it is from before then
};

// Is called for an earlier touch that may conflict with a part of the access.
using Judge = void (*)(const Access& access, const Touch& current, const Touch& earlier);

class Shadow {
 public:
  // Where only barriers order warps, two unordered readers of a byte stand for any number: no writer can come
  // after both but not after all. A kernel that orders warps selectively needs more of them.
  Shadow(std::size_t bytes, bool orders_selectively);

  void record(const Access& access, Tick now, Epoch epoch, Judge judge);
  // Forgets all accesses, in constant time.
  void clear();

 private:
  using Link = std::uint32_t;

  struct Entry {
    Touch touch;
    Link next = 0;
  };
  // The bytes from the lowest to the highest of some accesses.
  struct Hull {
    std::uint32_t first = ~0U;
    std::uint32_t last = 0;

    bool overlaps(Hull other) const { return first <= other.last && other.first <= last; }
    void add(Hull other) { *this = {std::min(first, other.first), std::max(last, other.last)}; }
  };
  // A warp's access, but for the offsets of a scattered one.
  struct Summary {
    Touch touch;  // with all lanes and no bytes
    Epoch epoch;
    std::uint32_t lowest = 0;
    std::uint8_t width = 0;
    Pattern pattern = Pattern::scattered;
    bool observes = false;  // what the thread does next may depend on the value
  };
  struct Rivals;

  void defer(const Summary& summary, const Offsets& offsets);
  void enter_deferred();
  void enter(const Summary& summary, const Offsets* offsets);
  void enter_scattered(const Summary& summary, const Offsets& offsets);
  void enter_touch(const Summary& summary, std::size_t sector, const Touch& touch);
  void supersede(const Summary& summary, const Touch& touch, Touch& earlier, Rivals& rivals) const;
  void thin_out(const Rivals& rivals, std::uint32_t bytes) const;

  std::size_t bytes_;
  bool orders_selectively_;
  Hull written_;
  Hull not_updated_;  // all accesses but those that only update
  Hull deferred_;
  std::vector<Summary> log_;
  std::vector<Offsets> logged_offsets_;

  Zeroed<Link> heads_;  // by sector; made when it is first needed
  std::vector<Entry> entries_;
  Link first_link_ = 1;  // that of entries_[0]; a lower one ends a list
  Link free_ = 0;

  // While an access is being entered.
  const Access* access_ = nullptr;
  Judge judge_ = nullptr;
};

}  // namespace warpgrade::sim::races
