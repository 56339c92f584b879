// Atomics on global memory whose results no thread uses. They are kept until their block is committed, so a
// floating-point sum adds its terms in the order of the blocks.
#pragma once

#include "simulator/machine/access.hpp"

namespace warpgrade::sim {

class DeferredAtomics {
 public:
  // Throws OrderRequired for an atomic that could order other accesses, or race.
  void add(const Access& access);
  std::size_t size() const { return updates_.size(); }

  // Applies those before `end` that are still to be applied, and returns how many have changed memory. Throws
  // OrderRequired if one meets bytes that are not defined.
  std::uint64_t apply(std::size_t end);
  void clear();

 private:
  struct Target {
    Region* region;
    const Instruction* instruction;
  };
  struct Update {
    std::uint32_t target;
    std::uint32_t offset;
    Word operand;
  };

  std::vector<Target> targets_;
  std::vector<Update> updates_;
  std::size_t applied_ = 0;
};

}  // namespace warpgrade::sim
