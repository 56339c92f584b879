#include "evidence/trace.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace warpgrade {
namespace {

// Adds a launch to the record of its kernel, among the records from `first` on.
void merge_by_kernel(std::vector<KernelProfile>& records, std::size_t first, const KernelProfile& launch) {
  const auto kernel = std::ranges::find(records.begin() + static_cast<std::ptrdiff_t>(first), records.end(),
                                        launch.symbol, &KernelProfile::symbol);
  if (kernel == records.end()) return records.push_back(launch);
  if (launch.counters[Counter::max_grid_blocks] > kernel->counters[Counter::max_grid_blocks]) {
    kernel->grid = launch.grid;
    kernel->block = launch.block;
  }
  kernel->counters.merge(launch.counters);
  const auto place_of = [](const LineProfile& line) { return std::tie(line.file, line.line); };
  for (const LineProfile& line : launch.lines) {
    const auto at = std::ranges::lower_bound(kernel->lines, place_of(line), {}, place_of);
    if (at != kernel->lines.end() && place_of(*at) == place_of(line)) {
      at->counters.merge(line.counters);
    } else {
      kernel->lines.insert(at, line);
    }
  }
}

void count_kernel_time(const std::vector<StreamOperation>& operations, Counters& totals) {
  struct Running {
    int kernels = 0;
    int copies = 0;  // across the link
  };
  std::map<double, Running> changes;
  for (const StreamOperation& operation : operations) {
    const bool is_launch =
        operation.kind == OperationKind::launch || operation.kind == OperationKind::library_call;
    if (!is_launch && operation.entry.engine == Engine::compute) continue;
    const auto count = is_launch ? &Running::kernels : &Running::copies;
    ++(changes[operation.entry.start].*count);
    --(changes[operation.entry.end].*count);
  }
  Running running;
  double previous = 0;
  for (const auto& [time, change] : changes) {
    if (running.kernels > 0) totals[Counter::kernel_time] += time - previous;
    if (running.kernels > 0 && running.copies > 0) totals[Counter::overlapped_kernel_time] += time - previous;
    running.kernels += change.kernels;
    running.copies += change.copies;
    previous = time;
  }
}

Counter bytes_copied_by(Engine engine) {
  if (engine == Engine::compute) return Counter::bytes_within_device;
  return engine == Engine::upload ? Counter::bytes_to_device : Counter::bytes_to_host;
}

void add_operations(const std::vector<StreamOperation>& operations, Profile& profile) {
  if (operations.empty()) return;
  const auto start_of = [](const StreamOperation& operation) { return operation.entry.start; };
  const double origin = start_of(*std::ranges::min_element(operations, {}, start_of));
  Counters& totals = profile.totals;
  std::set<unsigned> streams;
  for (const auto& [kind, bytes, entry] : operations) {
    streams.insert(entry.stream);
    if (kind == OperationKind::copy) totals.record(bytes_copied_by(entry.engine), static_cast<double>(bytes));
    totals[Counter::serial_time] += entry.end - entry.start;
    totals[Counter::makespan] = std::max(totals[Counter::makespan], entry.end - origin);
    if (profile.timeline.size() == most_timeline_entries) continue;
    TimelineEntry& shown = profile.timeline.emplace_back(entry);
    shown.start -= origin;
    shown.end -= origin;
  }
  totals[Counter::streams] = static_cast<double>(streams.size());
  count_kernel_time(operations, totals);
}

}  // namespace

void Trace::add_launch(const KernelProfile& launch) {
  merge_by_kernel(launches, std::min(launches.size(), most_separate_launches), launch);
}

Profile summarise(const Trace& trace) {
  Profile profile{.launches = trace.launches};
  for (const KernelProfile& launch : trace.launches) {
    merge_by_kernel(profile.kernels, 0, launch);
    profile.totals.merge(launch.counters);
  }
  std::ranges::sort(profile.kernels, {}, &KernelProfile::symbol);
  add_operations(trace.operations, profile);
  return profile;
}

}  // namespace warpgrade
