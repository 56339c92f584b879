#include "simulator/runtime/timeline.hpp"

#include <algorithm>
#include <set>

namespace warpgrade::sim {

double Timeline::place(const Operation& operation, Engine engine, double ready, double duration) {
  if (duration <= 0) return ready;
  std::map<double, double>& busy = busy_[static_cast<std::size_t>(engine)];
  auto next = busy.upper_bound(ready);
  double start = next == busy.begin() ? ready : std::max(ready, std::prev(next)->second);
  for (; next != busy.end() && next->first < start + duration; ++next) start = next->second;
  if (next != busy.begin() && std::prev(next)->second == start) {
    std::prev(next)->second = start + duration;
  } else {
    busy[start] = start + duration;
  }
  placed_.push_back({&operation, engine, start, start + duration});
  return start + duration;
}

void Timeline::forget_before(double time) {
  for (auto& busy : busy_) {
    while (!busy.empty() && busy.begin()->second <= time) busy.erase(busy.begin());
  }
}

void Timeline::restart_profile() {
  placed_.clear();
}

void Timeline::count_kernel_time(Counters& totals) const {
  // At each time, how the numbers of running kernels and of running copies change.
  std::map<double, std::array<int, 2>> changes;
  for (const Placed& work : placed_) {
    if (work.engine == Engine::compute && !work.operation->is_kernel) continue;
    const std::size_t sort = work.operation->is_kernel ? 0 : 1;
    ++changes[work.start][sort];
    --changes[work.end][sort];
  }
  int kernels = 0;
  int copies = 0;
  double previous = 0;
  for (const auto& [time, change] : changes) {
    if (kernels > 0) totals[Counter::kernel_time] += time - previous;
    if (kernels > 0 && copies > 0) totals[Counter::overlapped_kernel_time] += time - previous;
    kernels += change[0];
    copies += change[1];
    previous = time;
  }
}

void Timeline::add_to(Profile& profile, const Locations& locations) const {
  constexpr std::size_t most_entries = 200;
  if (placed_.empty()) return;
  const double origin = std::ranges::min(placed_, {}, &Placed::start).start;
  count_kernel_time(profile.totals);
  std::set<unsigned> streams;
  for (const Placed& work : placed_) {
    streams.insert(work.operation->stream);
    profile.totals[Counter::serial_time] += work.end - work.start;
    profile.totals[Counter::makespan] = std::max(profile.totals[Counter::makespan], work.end - origin);
    if (profile.timeline.size() == most_entries) continue;
    const std::vector<Place>& frames = locations[work.operation->issued_at].frames;
    const Place place = frames.empty() ? Place{} : frames.front();
    profile.timeline.push_back({std::string(work.operation->name), work.engine, work.operation->stream,
                                work.start - origin, work.end - origin, place.file, place.line});
  }
  profile.totals[Counter::streams] = static_cast<double>(streams.size());
}

}  // namespace warpgrade::sim
