// Builds a run's Trace: a record for each launch, from its instructions' counts, and one for each operation.
#pragma once

#include <list>
#include <optional>

#include "evidence/trace.hpp"
#include "simulator/flow/data_flow.hpp"
#include "simulator/machine/launch.hpp"
#include "simulator/runtime/timeline.hpp"

namespace warpgrade::sim {

// A launch from the call that issues it to its end.
struct IssuedLaunch {
  KernelProfile record;           // so far, only what its configuration tells
  std::optional<Launch> running;  // empty until it starts, which it may never do
};

class Tracer {
 public:
  explicit Tracer(Device& device) : device_(device) {}

  // The launch lives until it is closed.
  IssuedLaunch& open(KernelProfile record);
  void close(IssuedLaunch& launch);

  // A library's call counts as a launch.
  void add_library_call(const KernelProfile& record) { trace_.add_launch(record); }

  // Forgets the launches so far, so that the trace is that of the next call of the entry.
  void restart();
  // Launches that the end of the run has cut short count as far as they got.
  Trace finish(const Timeline& timeline);
  // The totals of the work that carries the input to the answer, if the job follows its data. Call finish()
  // first.
  std::optional<Counters> count_contributing(const Timeline& timeline, const Endpoints& endpoints) const;

  // For each library, a line at which its code has run, by the symbol of the kernel.
  using LibraryUses = std::map<Library, LocationId>;
  const LibraryUses& libraries_run_by(const std::string& symbol) { return libraries_[symbol]; }

 private:
  Device& device_;
  std::list<IssuedLaunch> open_;
  Trace trace_;
  std::map<std::string, LibraryUses> libraries_;
};

}  // namespace warpgrade::sim
