// A trace: a record for each kernel launch and each stream operation of a run. The totals, the counters of
// each kernel and the timeline are pure functions of it.
#pragma once

#include "evidence/counters.hpp"

namespace warpgrade {

enum class OperationKind : std::uint8_t { launch, copy, memset, library_call };

// One piece of work that took time in a stream.
struct StreamOperation {
  OperationKind kind = OperationKind::launch;
  std::uint64_t bytes = 0;  // that it copied or set
  TimelineEntry entry;      // its times count from the start of the run
};

struct Trace {
  // A launch's record, with its counters for each line, takes kilobytes, and a run may launch a million
  // kernels. After this many, each kernel has one record for all its further launches.
  static constexpr std::size_t most_separate_launches = 200;

  std::vector<KernelProfile> launches;
  std::vector<StreamOperation> operations;

  void add_launch(const KernelProfile& launch);
};

// The profile's timeline shows this many operations. Its totals cover all.
inline constexpr std::size_t most_timeline_entries = 200;

Profile summarise(const Trace& trace);

}  // namespace warpgrade
