#include "simulator/flow/copying_kernels.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/machine/access.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

// Of a block, or of several: the regions that each has loaded before its first store, and that have matched
// every store.
struct CopyCandidates {
  std::vector<const Region*> sources;
  const Region* destination = nullptr;
  std::uint64_t stored_bytes = 0;

  bool is_refuted() const { return destination != nullptr && sources.empty(); }

  void add(const CopyCandidates& other) {
    if (other.destination == nullptr) return;
    if (destination == nullptr) {
      *this = other;
      return;
    }
    stored_bytes += other.stored_bytes;
    std::erase_if(sources, [&](const Region* source) {
      return destination != other.destination || std::ranges::count(other.sources, source) == 0;
    });
  }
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
  Block& block = access.warp.block;
  if (!access.region->is_global() || block.worker.state.get<CopyCandidates>().is_refuted()) return;
  auto& copy = block.state.get<CopyCandidates>();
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
  observers.subscribe<BlockEnd>([](const BlockEnd& event) {
    event.block.worker.state.get<CopyCandidates>().add(event.block.state.get<CopyCandidates>());
  });
  observers.subscribe<WorkerEnd>([](const WorkerEnd& event) {
    event.worker.launch.state.get<CopyCandidates>().add(event.worker.state.get<CopyCandidates>());
  });
  observers.subscribe(count_unless_copying);
}

}  // namespace warpgrade::sim
