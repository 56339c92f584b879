#include "simulator/machine/launch.hpp"

#include <algorithm>

namespace warpgrade::sim {

Launch::Launch(Device& on, const Routine& routine, Operation& as, const VectorClock& after,
               KernelTally& counts, const LaunchSetup& setup)
    : device(on),
      kernel(routine),
      operation(as),
      clock(after),
      tally(counts),
      threads(static_cast<unsigned>(as.block.volume())),
      dynamic_shared_bytes(setup.dynamic_shared_bytes),
      grid_workspace(setup.grid_workspace),
      first_cycle(setup.first_cycle),
      most_resident_(setup.most_resident_blocks) {
  parameters.kind = RegionKind::parameters;
  parameters.base = parameter_window.base;
  parameters.name = "the kernel's parameters";
  parameters.allocate(setup.parameters.size());
  write_region(parameters, 0, setup.parameters);
}

Progress Launch::run() {
  order.horizon = device.history.horizon(clock);
  // AccessRecords of this launch itself are never beyond question.
  if (operation.started != 0) order.horizon = std::min(order.horizon, operation.started);
  try {
    return run_blocks();
  } catch (const KernelAborted&) {
    return Progress::finished;
  }
}

void Launch::admit_block() {
  if (idle_.empty()) idle_.push_back(std::make_unique<Block>(*this));
  resident_.push_back(std::move(idle_.back()));
  idle_.pop_back();
  resident_.back()->start(next_block_++);
}

Progress Launch::run_blocks() {
  // A round in which nothing is stored may still move threads up to a store, so one such round proves
  // nothing.
  constexpr unsigned quiet_rounds_when_stuck = 3;
  const std::uint64_t blocks = operation.grid.volume();
  for (unsigned quiet_rounds = 0; quiet_rounds < quiet_rounds_when_stuck;) {
    const std::uint64_t stores_before = stores;
    const std::size_t idle_before = idle_.size();
    for (std::size_t index = 0;
         index < resident_.size() || (next_block_ < blocks && index < most_resident_);) {
      if (index == resident_.size()) admit_block();
      if (resident_[index]->run() == Progress::spinning) {
        ++index;
        continue;
      }
      idle_.push_back(std::move(resident_[index]));
      resident_.erase(resident_.begin() + static_cast<std::ptrdiff_t>(index));
    }
    if (resident_.empty()) return Progress::finished;
    quiet_rounds = stores == stores_before && idle_.size() == idle_before ? quiet_rounds + 1 : 0;
  }
  return Progress::spinning;
}

}  // namespace warpgrade::sim
