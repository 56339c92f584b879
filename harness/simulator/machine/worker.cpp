#include "simulator/machine/worker.hpp"

#include <functional>

namespace warpgrade::sim {

void Tally::add(const Tally& other) {
  for (const auto& [region, footprint] : other.footprints) {
    for (const auto side : {&Footprint::read, &Footprint::written}) {
      const Footprint::Range& range = footprint.*side;
      Footprint::Range& own = footprints[region].*side;
      if (!range.empty()) own.add(range.begin, range.end - range.begin);
    }
  }
  for (const auto& [routine, of_routine] : other.counts) {
    std::vector<InstructionCounts>& sums = counts.try_emplace(routine, of_routine.size()).first->second;
    for (std::size_t index = 0; index < sums.size(); ++index)
      std::ranges::transform(sums[index], of_routine[index], sums[index].begin(), std::plus());
  }
  counters.merge(other.counters);
}

}  // namespace warpgrade::sim
