// What the race checker remembers of each word of a region: its last write and two reads. A writer cannot be
// close to two readers that are far apart, so two are enough to find a conflict with any.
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
  // No stamp among the writes, or the reads, is later.
  Time latest_write = 0;
  Time latest_read = 0;
};

}  // namespace warpgrade::sim
