#include "simulator/machine/block.hpp"

#include <algorithm>
#include <utility>

#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {

Block::Block(Worker& owner) : worker(owner), launch(owner.launch) {
  for (unsigned number = 0; number * warp_size < launch.threads; ++number) warps_.emplace_back(*this, number);
}

void Block::start(std::uint64_t number) {
  number_ = number;
  position_ = launch.operation.grid.coordinates(number);
  barriers_ = {};
  state.reset();
  for (const auto& region : shared_) {
    if (region) region->validity.set(0, region->size, ByteState::unwritten);
  }
  for (Warp& warp : warps_) warp.start();
}

Region* Block::add_shared_region(Word slot) {
  const std::vector<SharedVariable>& variables = launch.device.program.shared_variables();
  if (slot >= variables.size()) return nullptr;
  shared_.resize(variables.size());
  Region& region = *(shared_[slot] = std::make_unique<Region>());
  region.kind = slot == dynamic_shared_slot ? RegionKind::dynamic_shared : RegionKind::static_shared;
  region.base = shared_window.base + shared_address_of(slot);
  region.name = variables[slot].name;
  const std::size_t bytes = slot == dynamic_shared_slot ? launch.dynamic_shared_bytes : variables[slot].bytes;
  region.allocate(
      std::min<std::size_t>(launch.device.memory.size_for(region.name, bytes), shared_slot_bytes / 2));
  return &region;
}

Progress Block::run() {
  const Observers& observers = launch.device.observers;
  observers.notify(BlockResume{*this});
  // Warps that wait only for each other keep the block running, for as long as they get anywhere.
  constexpr unsigned quiet_rounds_when_stuck = 3;
  unsigned quiet_rounds = 0;
  std::uint64_t stores_seen = effects.work.stores;
  polls_globally_ = false;
  while (true) {
    bool spins = false;
    bool waits = false;
    bool stalls = false;
    bool awaits_turn = false;
    for (Warp& warp : warps_) {
      const Progress progress = warp.run();
      spins |= progress == Progress::spinning;
      waits |= progress == Progress::at_barrier;
      stalls |= progress == Progress::stalled;
      awaits_turn |= progress == Progress::awaiting_turn;
    }
    if (!completed_.empty()) {
      for (const unsigned barrier : std::exchange(completed_, {})) release(barrier);
    } else if (stalls) {
      continue;
    } else if (awaits_turn) {
      observers.notify(TurnAwaited{*this});
    } else if (spins) {
      quiet_rounds =
          std::exchange(stores_seen, effects.work.stores) == effects.work.stores ? quiet_rounds + 1 : 0;
      if (!polls_globally_ && quiet_rounds < quiet_rounds_when_stuck) continue;
      observers.notify(BlockSuspend{*this});
      return Progress::spinning;
    } else if (waits) {
      observers.notify(BlockWaiting{*this});
      release(std::nullopt);
    } else {
      return Progress::finished;
    }
  }
}

void Block::arrive(unsigned barrier, unsigned expected, Mask lanes, Mask true_predicates) {
  Barrier& arrived = barriers_[barrier];
  arrived.threads += lane_count(lanes);
  arrived.true_predicates += lane_count(true_predicates & lanes);
  if (expected != 0 && ++arrived.warps_arrived * warp_size == expected) completed_.push_back(barrier);
}

void Block::release(std::optional<unsigned> barrier) {
  unsigned waiting = 0;
  for (auto warp = warps_.begin(); barrier && warp != warps_.end(); ++warp) {
    for (const Path& path : warp->paths())
      waiting += path.wait == Wait::barrier && path.awaited == *barrier ? lane_count(path.lanes) : 0;
  }
  const bool whole_block = !barrier || waiting == launch.threads;
  if (whole_block) ++phase_;
  launch.device.observers.notify(BarrierRelease{*this, whole_block, barrier.value_or(0)});
  for (Warp& warp : warps_) {
    // Mostly the warp is one path at a plain barrier, which only has to step over it.
    if (Path* only = warp.paths().size() == 1 ? warp.paths().data() : nullptr;
        only != nullptr && !barrier && only->wait == Wait::barrier &&
        static_cast<BarrierReduction>(only->at->variant) == BarrierReduction::none) {
      *only = {only->frame, only->at + 1, only->lanes};
      continue;
    }
    waiting_.clear();
    waiting_.swap(warp.paths());
    for (Path path : waiting_) {
      if (path.wait != Wait::barrier || (barrier && path.awaited != *barrier)) {
        warp.park(path);
        continue;
      }
      const Barrier& arrived = barriers_[path.awaited];
      if (const auto reduction = static_cast<BarrierReduction>(path.at->variant);
          reduction != BarrierReduction::none) {
        const std::array<Word, 3> results = {arrived.true_predicates,
                                             to_word(arrived.true_predicates == arrived.threads),
                                             to_word(arrived.true_predicates > 0)};
        warp.enter(*path.frame);
        for (const unsigned lane : EachLane(path.lanes))
          warp[path.at->out[0]][lane] = results[path.at->variant];
        warp.set_defined(path.at->out[0], path.lanes);
      }
      warp.park({path.frame, path.at + 1, path.lanes});
    }
  }
  if (barrier) {
    barriers_[*barrier] = {};
  } else {
    barriers_ = {};
  }
}

}  // namespace warpgrade::sim
