// How a launch's blocks use each region of global memory while they run at once. The first access decides,
// and a later one that does not fit makes the launch start over.
#pragma once

#include <mutex>

#include "simulator/machine/access.hpp"

namespace warpgrade::sim {

// Thrown where the blocks can run at once, but only with a closer watch. That has been noted.
struct CloserWatchRequired {};

enum class RegionUse : std::uint8_t {
  read,     // so nothing needs a record
  written,  // and perhaps read
  reduced,  // by atomics whose results no thread uses, and by nothing else
};

struct Watch {
  Region& region;
  RegionUse use = RegionUse::read;
  unsigned cell_shift = 0;                // see memory/journal.hpp
  const Instruction* first_by = nullptr;  // null for a read that no Access shows
};

// For the instructions that have come first to a region that turned out to be written, its cell_shift.
using WatchHints = std::map<const Instruction*, unsigned>;

// Any thread may call these, but for undo().
class Watches {
 public:
  explicit Watches(WatchHints& hints) : hints_(hints) {}

  const Watch& of(const Access& access);
  // For a texture fetch or a built-in function. Throws OrderRequired if the region is written.
  void read_unobserved(Region& region);
  // Throws CloserWatchRequired.
  [[noreturn]] void tighten(const Watch& watch, const Access& access);

  // Undoes every write, and forgets every watch.
  void undo();

 private:
  const Watch& add(Watch watch);

  std::mutex mutex_;
  std::map<const Region*, Watch> watches_;
  std::map<const Region*, unsigned> known_written_;  // from earlier tries, with their cell_shift
  WatchHints& hints_;
};

}  // namespace warpgrade::sim
