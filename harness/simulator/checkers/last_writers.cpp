#include "simulator/checkers/last_writers.hpp"

#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

struct LastWriters {
  std::vector<std::vector<std::uint16_t>> by_slot;
};

}  // namespace

std::uint16_t* last_writers(const Access& access) {
  auto& by_slot = access.warp.block.state.get<LastWriters>().by_slot;
  const std::size_t slot = (access.region->base - shared_window.base) / shared_slot_bytes;
  if (slot >= by_slot.size()) by_slot.resize(slot + 1);
  if (by_slot[slot].empty()) by_slot[slot].assign(access.region->size / 4 + 1, model::threads_per_block);
  return by_slot[slot].data();
}

void note_last_writers(const Access& write) {
  std::uint16_t* writers = last_writers(write);
  const unsigned first_thread = write.warp.first_thread;
  if (write.pattern == Pattern::contiguous && write.width == 4) {
    writers += write.span.lowest / 4;
    for (unsigned lane = 0; lane < warp_size; ++lane) writers[lane] = first_thread + lane;
    return;
  }
  for (unsigned byte = 0; byte < write.width; byte += 4) {
    for (const unsigned lane : EachLane(write.lanes))
      writers[(write.offsets[lane] + byte) / 4] = first_thread + lane;
  }
}

}  // namespace warpgrade::sim
