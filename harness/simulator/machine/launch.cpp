#include "simulator/machine/launch.hpp"

#include <algorithm>
#include <utility>

#include "simulator/parallel/speculation.hpp"

namespace warpgrade::sim {

Launch::Launch(Device& on, const Routine& routine, Operation& as, const VectorClock& after,
               const LaunchSetup& setup)
    : device(on),
      kernel(routine),
      operation(as),
      clock(after),
      threads(static_cast<unsigned>(as.block.volume())),
      dynamic_shared_bytes(setup.dynamic_shared_bytes),
      grid_workspace(setup.grid_workspace),
      first_cycle(setup.first_cycle),
      most_resident_(setup.most_resident_blocks),
      in_order_(setup.grid_workspace != 0 || on.job.fix.has_value() || on.job.threads == 0) {
  parameters.kind = RegionKind::parameters;
  parameters.base = parameter_window.base;
  parameters.name = "the kernel's parameters";
  parameters.allocate(setup.parameters.size());
  write_region(parameters, 0, setup.parameters);
}

Progress Launch::run() {
  const bool starts = !std::exchange(started_, true);
  if (starts) device.observers.notify(LaunchStart{*this});
  device.observers.notify(LaunchResume{*this});
  if (!in_order_ && run_speculatively(*this)) {
    device.observers.notify(LaunchEnd{*this});
    return Progress::finished;
  }
  in_order_ = true;
  try {
    if (run_blocks() == Progress::spinning) return Progress::spinning;
  } catch (const KernelAborted&) {
    resident_.clear();
  }
  device.observers.notify(WorkerEnd{worker_});
  device.observers.notify(LaunchEnd{*this});
  return Progress::finished;
}

void Launch::commit(BlockEffects& effects) {
  work.add(std::exchange(effects.work, {}));
  device.printed_bytes += effects.printed.size();
  if (!effects.printed.empty()) device.printed += std::exchange(effects.printed, {});
  if (!effects.printed_errors.empty()) device.printed_errors += std::exchange(effects.printed_errors, {});
}

Progress Launch::run_and_commit(Block& block) {
  try {
    const Progress progress = block.run();
    commit(block.effects);
    if (progress != Progress::finished) return progress;
    device.observers.notify(BlockEnd{block});
    device.observers.notify(BlockCommit{*this, ++blocks_done_});
    return progress;
  } catch (const KernelAborted&) {
    commit(block.effects);  // what it has printed, such as a failed assertion, still arrives
    throw;
  }
}

void Launch::run_in_order() {
  if (device.log.is_frozen()) throw OrderRequired{};
  in_order_ = true;
}

void Launch::run_only(std::vector<std::uint64_t> blocks) {
  run_in_order();
  if (!chosen_) std::erase_if(blocks, [&](std::uint64_t block) { return block < next_block_; });
  chosen_.emplace(blocks.begin(), blocks.end());
}

bool Launch::has_more_blocks() const {
  return chosen_ ? !chosen_->empty() : next_block_ < operation.grid.volume();
}

void Launch::admit_block() {
  if (chosen_) {
    next_block_ = chosen_->front();
    chosen_->pop_front();
  }
  if (idle_.empty()) idle_.push_back(std::make_unique<Block>(worker_));
  resident_.push_back(std::move(idle_.back()));
  idle_.pop_back();
  resident_.back()->start(next_block_++);
}

Progress Launch::run_blocks() {
  // A round in which nothing is stored may still move threads up to a store, so one such round shows
  // nothing.
  constexpr unsigned quiet_rounds_when_stuck = 3;
  for (unsigned quiet_rounds = 0; quiet_rounds < quiet_rounds_when_stuck;) {
    const std::uint64_t stores_before = work.stores;
    const std::size_t idle_before = idle_.size();
    for (std::size_t index = 0; index < resident_.size() || (has_more_blocks() && index < most_resident_);) {
      if (index == resident_.size()) admit_block();
      if (run_and_commit(*resident_[index]) == Progress::spinning) {
        ++index;
        continue;
      }
      idle_.push_back(std::move(resident_[index]));
      resident_.erase(resident_.begin() + static_cast<std::ptrdiff_t>(index));
    }
    if (resident_.empty()) return Progress::finished;
    quiet_rounds = work.stores == stores_before && idle_.size() == idle_before ? quiet_rounds + 1 : 0;
  }
  return Progress::spinning;
}

}  // namespace warpgrade::sim
