#include "simulator/runtime/tracer.hpp"

#include <algorithm>
#include <functional>

namespace warpgrade::sim {
namespace {

// Only the locations at which something has run.
std::map<LocationId, InstructionCounts> counts_by_location(const CountsByRoutine& counts) {
  std::map<LocationId, InstructionCounts> sums;
  for (const auto& [routine, of_routine] : counts) {
    for (const Instruction& instruction : routine->code) {
      const InstructionCounts& own = of_routine[instruction.number];
      if (own[static_cast<std::size_t>(Counter::instructions)] == 0) continue;
      InstructionCounts& sum = sums[instruction.location];
      std::ranges::transform(sum, own, sum.begin(), std::plus());
    }
  }
  return sums;
}

void add_counts(KernelProfile& record, const std::map<LocationId, InstructionCounts>& counts,
                const Locations& locations) {
  std::map<std::pair<std::string_view, int>, Counters> lines;
  for (const auto& [location, of_location] : counts) {
    Counters counters;
    for (std::size_t index = 0; index < of_location.size(); ++index)
      counters[all_counters[index]] = static_cast<double>(of_location[index]);
    record.counters.merge(counters);
    const std::vector<Place>& frames = locations[location].frames;
    if (!frames.empty()) lines[{frames.front().file, frames.front().line}].merge(counters);
  }
  for (const auto& [place, counters] : lines)
    record.lines.push_back({std::string(place.first), place.second, counters});
}

StreamOperation record_of(const Timeline::Slot& slot, const Locations& locations) {
  const Operation& operation = *slot.operation;
  const std::vector<Place>& frames = locations[operation.issued_at].frames;
  const Place place = frames.empty() ? Place{} : frames.front();
  return {operation.kind,
          operation.bytes,
          {std::string(operation.name), slot.engine, operation.stream, slot.start, slot.end, place.file,
           place.line}};
}

}  // namespace

IssuedLaunch& Tracer::open(KernelProfile record) {
  IssuedLaunch& launch = open_.emplace_back();
  launch.record = std::move(record);
  return launch;
}

void Tracer::close(IssuedLaunch& launch) {
  if (launch.running) {
    const auto counts = counts_by_location(launch.running->counts);
    launch.record.counters.merge(launch.running->counters);
    if (device_.job.follows_data)
      device_.state.get<DataFlow>().add_launch(*launch.running, launch.record.counters);
    add_counts(launch.record, counts, device_.locations);
    LibraryUses& libraries = libraries_[launch.record.symbol];
    for (const auto& counted : counts)
      libraries.emplace(device_.locations[counted.first].library, counted.first);
  }
  trace_.add_launch(launch.record);
  open_.erase(std::ranges::find(open_, &launch, [](IssuedLaunch& other) { return &other; }));
}

Trace Tracer::finish(const Timeline& timeline) {
  while (!open_.empty()) close(open_.front());
  for (const Timeline::Slot& slot : timeline.slots())
    trace_.operations.push_back(record_of(slot, device_.locations));
  return std::move(trace_);
}

void Tracer::restart() {
  trace_ = {};
  device_.state.get<DataFlow>() = {};
}

std::optional<Counters> Tracer::count_contributing(const Timeline& timeline,
                                                   const Endpoints& endpoints) const {
  if (!device_.job.follows_data) return std::nullopt;
  auto found = device_.state.get<DataFlow>().find_contribution(endpoints);
  if (!found) return std::nullopt;
  for (const Timeline::Slot& slot : timeline.slots()) {
    if (found->operations.contains(slot.operation))
      found->trace.operations.push_back(record_of(slot, device_.locations));
  }
  return summarise(found->trace).totals;
}

}  // namespace warpgrade::sim
