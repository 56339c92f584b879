#include "simulator/flow/copying_kernels.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/machine/access.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

struct CopyCandidates {
  std::vector<const Region*> sources;  // those loaded before the first store, that have matched every store
  const Region* destination = nullptr;
  std::uint64_t stored_bytes = 0;

  bool is_refuted() const { return destination != nullptr && sources.empty(); }
};

bool stores_copy_of(const Access& store, const Region& source) {
  const Instruction& instruction = store.instruction;
  for (const unsigned lane : EachLane(store.lanes)) {
    if (source.freed || std::size_t{store.offsets[lane]} + store.width > source.size) return false;
    const std::byte* original = source.data + store.offsets[lane];
    for (std::size_t element = 0; element < instruction.count; ++element) {
      if (std::memcmp(original + element * instruction.type_bytes,
                      &store.warp[instruction.in[1 + element]][lane], instruction.type_bytes) != 0)
        return false;
    }
  }
  return true;
}

void compare_with_sources(const Access& access) {
  if (!access.region->is_global()) return;
  auto& copy = access.warp.launch.state.get<CopyCandidates>();
  if (copy.is_refuted()) return;
  if (!access.writes()) {
    constexpr std::size_t most_sources = 8;
    const bool is_new = copy.destination == nullptr && std::ranges::count(copy.sources, access.region) == 0;
    if (is_new && copy.sources.size() < most_sources) copy.sources.push_back(access.region);
    return;
  }
  if (copy.destination == nullptr) copy.destination = access.region;
  if (access.instruction.role == Role::atomic || access.region != copy.destination)
    return copy.sources.clear();
  copy.stored_bytes += std::uint64_t{access.width} * lane_count(access.lanes);
  std::erase_if(copy.sources, [&](const Region* source) { return !stores_copy_of(access, *source); });
}

void count_unless_copying(const LaunchEnd& event) {
  const auto& copy = event.launch.state.get<CopyCandidates>();
  if (copy.destination == nullptr || copy.is_refuted() || copy.stored_bytes < copy.destination->size)
    event.launch.counters.record(Counter::computing_launches, 1);
}

}  // namespace

void subscribe_copying_kernels(Observers& observers) {
  observers.subscribe(compare_with_sources);
  observers.subscribe(count_unless_copying);
}

}  // namespace warpgrade::sim
