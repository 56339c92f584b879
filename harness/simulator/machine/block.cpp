#include "simulator/machine/block.hpp"

#include <algorithm>
#include <utility>

#include "simulator/checkers/barriers.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {

Block::Block(Launch& owner) : launch(owner) {
  for (unsigned number = 0; number * warp_size < launch.threads; ++number) warps_.emplace_back(*this, number);
}

void Block::start(std::uint64_t number) {
  number_ = number;
  position_ = launch.operation.grid.coordinates(number);
  global_load_bytes = 0;
  barriers_ = {};
  order = {};
  for (const auto& region : shared_) {
    if (region) region->validity.set(0, region->size, ByteState::unwritten);
  }
  for (Warp& warp : warps_) warp.start();
}

Region* Block::shared_region(Word address) {
  const Word slot = (address - shared_window.base) / shared_slot_bytes;
  if (slot < shared_.size() && shared_[slot]) return shared_[slot].get();
  const std::vector<SharedVariable>& variables = launch.device.program.shared_variables();
  if (slot >= variables.size()) return nullptr;
  shared_.resize(variables.size());
  Region& region = *(shared_[slot] = std::make_unique<Region>());
  region.kind = slot == dynamic_shared_slot ? RegionKind::dynamic_shared : RegionKind::static_shared;
  region.base = shared_window.base + shared_address_of(slot);
  region.name = variables[slot].name;
  region.allocate(slot == dynamic_shared_slot ? launch.dynamic_shared_bytes : variables[slot].bytes);
  return &region;
}

Progress Block::run() {
  begin_turn(*this);
  while (true) {
    bool spins = false;
    bool waits = false;
    bool stalls = false;
    for (Warp& warp : warps_) {
      const Progress progress = warp.run();
      spins |= progress == Progress::spinning;
      waits |= progress == Progress::at_barrier;
      stalls |= progress == Progress::stalled;
    }
    if (!completed_.empty()) {
      for (const unsigned barrier : std::exchange(completed_, {})) release(barrier);
    } else if (stalls) {
      continue;
    } else if (spins) {
      interrupt_turn(*this);
      return Progress::spinning;
    } else if (waits) {
      check_barrier_agreement(*this);
      release(std::nullopt);
    } else {
      tally();
      return Progress::finished;
    }
  }
}

void Block::arrive(unsigned barrier, unsigned expected, Mask lanes, Mask true_predicates) {
  Barrier& state = barriers_[barrier];
  state.threads += lane_count(lanes);
  state.true_predicates += lane_count(true_predicates & lanes);
  if (expected != 0 && ++state.warps_arrived * warp_size == expected) completed_.push_back(barrier);
}

void Block::release(std::optional<unsigned> barrier) {
  synchronise_block(*this);
  for (Warp& warp : warps_) {
    waiting_.clear();
    waiting_.swap(warp.paths());
    for (Path path : waiting_) {
      if (path.wait != Wait::barrier || (barrier && path.awaited != *barrier)) {
        warp.park(path);
        continue;
      }
      const Barrier& state = barriers_[path.awaited];
      if (const auto reduction = static_cast<BarrierReduction>(path.at->variant);
          reduction != BarrierReduction::none) {
        const std::array<Word, 3> results = {state.true_predicates,
                                             to_word(state.true_predicates == state.threads),
                                             to_word(state.true_predicates > 0)};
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

void Block::tally() {
  std::uint64_t most_instructions_run = 0;
  std::uint64_t most_loaded = 0;
  std::uint64_t all_loaded = 0;
  for (const Warp& warp : warps_) {
    const Warp::Effort effort = warp.effort();
    most_instructions_run = std::max(most_instructions_run, effort.most_instructions);
    most_loaded = std::max(most_loaded, effort.most_shared_words);
    all_loaded += effort.shared_words;
  }
  const std::uint64_t mean_loaded = all_loaded / launch.threads;
  Counters& counters = launch.tally.counters;
  counters.record(Counter::busiest_thread_instructions, static_cast<double>(most_instructions_run));
  counters.record(Counter::busiest_block_load_bytes, static_cast<double>(global_load_bytes));
  counters.record(Counter::serial_shared_loads, static_cast<double>(most_loaded - mean_loaded));
}

}  // namespace warpgrade::sim
