#include "simulator/runtime/timeline.hpp"

#include <algorithm>

namespace warpgrade::sim {

double Timeline::place(const Operation& operation, Engine engine, double ready, double duration) {
  if (duration <= 0) return ready;
  std::map<double, double>& busy = busy_[{operation.device, engine}];
  auto next = busy.upper_bound(ready);
  double start = next == busy.begin() ? ready : std::max(ready, std::prev(next)->second);
  for (; next != busy.end() && next->first < start + duration; ++next) start = next->second;
  if (next != busy.begin() && std::prev(next)->second == start) {
    std::prev(next)->second = start + duration;
  } else {
    busy[start] = start + duration;
  }
  slots_.push_back({&operation, engine, start, start + duration});
  return start + duration;
}

void Timeline::forget_before(double time) {
  for (auto& [engine, busy] : busy_) {
    while (!busy.empty() && busy.begin()->second <= time) busy.erase(busy.begin());
  }
}

}  // namespace warpgrade::sim
