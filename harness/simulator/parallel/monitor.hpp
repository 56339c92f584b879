// Follows one worker's use of global memory while blocks run at once, and throws OrderRequired as soon as
// the result might depend on their order.
#pragma once

#include <functional>

#include "simulator/parallel/block_uses.hpp"
#include "simulator/parallel/deferred_atomics.hpp"

namespace warpgrade::sim {

class Monitor {
 public:
  // `check_in` is called now and then while a block runs, and may throw.
  Monitor(Watches& watches, std::function<void()> check_in)
      : watches_(watches), check_in_(std::move(check_in)) {}

  static void subscribe(Observers& observers);

  // Before the data moves. An atomic then takes no effect until `atomics` are applied.
  void note(const Access& access) {
    const Watch*& watch = recent_[access.instruction.number % recent_.size()];
    if (watch == nullptr || &watch->region != access.region) watch = &watches_.of(access);
    if (watch->use != RegionUse::read || access.writes()) note_closely(access, *watch);
  }
  void note_unobserved_read(Region& region);
  void note_backward_branch() {
    if (++branches_ % 1024 == 0) check_in_();
  }
  // Call when a block ends, however it does. False if it conflicts with another.
  bool end_block() { return uses_.hand_over(); }

  DeferredAtomics atomics;

 private:
  void note_closely(const Access& access, const Watch& watch);

  Watches& watches_;
  std::function<void()> check_in_;
  std::array<const Watch*, 128> recent_{};  // by the number of an instruction
  const Region* read_unobserved_ = nullptr;
  unsigned branches_ = 0;
  BlockUses uses_;
};

}  // namespace warpgrade::sim
