// The shadow memory of the race checks: for each word of a region, its last write and two reads.
// A later write conflicts with any read by another thread that nothing orders before it. Keeping the last
// read and the one most distant from it (in another launch, else block, else warp) is enough: a writer can be
// the same thread as, or in the same warp or block as, both only if it is so for every reader between them.
// Each of the three is an array of its own, so that memory that is only read or only written pays for one.
#pragma once

#include "simulator/machine/history.hpp"
#include "simulator/memory/zeroed.hpp"

namespace warpgrade::sim {

struct AccessRecords {
  explicit AccessRecords(std::size_t words) : writes(words), last_reads(words), distant_reads(words) {}

  // The write comes first.
  std::array<AccessRecord, 3> of(std::size_t word) const {
    return {writes.get()[word], last_reads.get()[word], distant_reads.get()[word]};
  }

  Zeroed<AccessRecord> writes;
  Zeroed<AccessRecord> last_reads;
  Zeroed<AccessRecord> distant_reads;  // or a plain write that atomics have followed
  // No write, and no read, is later. If these are ordered before an access, no word needs a look.
  Time latest_write = 0;
  Time latest_read = 0;
};

}  // namespace warpgrade::sim
