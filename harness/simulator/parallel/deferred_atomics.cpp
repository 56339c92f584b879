#include "simulator/parallel/deferred_atomics.hpp"

#include <cstring>

#include "simulator/isa/atomics.hpp"

namespace warpgrade::sim {

void DeferredAtomics::add(const Access& access) {
  const Instruction& atomic = access.instruction;
  if (!is_plain_reduction(atomic) || (access.warp.undefined(atomic.in[1]) & access.lanes) != 0)
    throw OrderRequired{};
  if (targets_.empty() || targets_.back().region != access.region || targets_.back().instruction != &atomic)
    targets_.push_back({access.region, &atomic});
  const auto target = static_cast<std::uint32_t>(targets_.size() - 1);
  const Lanes& operands = access.warp[atomic.in[1]];
  for (const unsigned lane : EachLane(access.lanes))
    updates_.push_back({target, access.offsets[lane], operands[lane]});
}

// A region that is reduced has cells of a word.
std::uint64_t DeferredAtomics::apply(std::size_t end) {
  std::uint64_t changes = 0;
  const auto apply_as = [&]<typename T>(T old, const Target& target, const Update& update) {
    Region& region = *target.region;
    if (Validity::undefined_bytes<T>(region.validity.entries(), update.offset) != 0) {
      // What the host has written to mapped memory is not seen, but the garbage that it replaces is.
      if (!region.is_mapped() || std::memcmp(region.data + update.offset, &garbage_word, 4) == 0)
        throw OrderRequired{};
    }
    const std::uint32_t word = update.offset / 4;
    region.journal->open(word / warp_size);
    region.journal->enter_alone(word / warp_size, static_cast<Mask>(low_bits(sizeof(T) / 4))
                                                      << word % warp_size);
    std::memcpy(&old, region.data + update.offset, sizeof old);
    const auto updated = static_cast<T>(atomic_result(*target.instruction, false, old, update.operand, 0));
    std::memcpy(region.data + update.offset, &updated, sizeof updated);
    Validity::define<T>(region.validity.entries(), update.offset);
    changes += updated != old ? 1 : 0;
  };
  for (; applied_ < end; ++applied_) {
    const Update& update = updates_[applied_];
    const Target& target = targets_[update.target];
    if (target.instruction->type_bytes == 4) {
      apply_as(std::uint32_t{}, target, update);
    } else {
      apply_as(Word{}, target, update);
    }
  }
  return changes;
}

void DeferredAtomics::clear() {
  targets_.clear();
  updates_.clear();
  applied_ = 0;
}

}  // namespace warpgrade::sim
