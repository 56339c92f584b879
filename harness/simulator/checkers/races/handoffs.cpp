#include "simulator/checkers/races/handoffs.hpp"

#include <cstring>
#include <utility>

#include "simulator/checkers/races/order.hpp"
#include "simulator/isa/atomics.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim::races {
namespace {

using Published = std::unordered_map<Word, Clock>;

// What each lane finds in memory and leaves there, as the lanes take turns.
struct Transitions {
  explicit Transitions(const Access& access) {
    const Instruction& write = access.instruction;
    Warp& warp = access.warp;
    for (const unsigned lane : EachLane(access.lanes)) {
      std::memcpy(&before[lane], access.region->data + access.offsets[lane], write.type_bytes);
      for (const unsigned other : EachLane(access.lanes & (lane_bit(lane) - 1))) {
        if (access.offsets[other] == access.offsets[lane]) before[lane] = after[other];
      }
      after[lane] = warp[write.in[1]][lane];
      if (write.role == Role::atomic && write.in[2] != no_register) {
        after[lane] = atomic_result(write, access.region->is_shared(), before[lane], after[lane],
                                    warp[write.in[2]][lane]);
      }
      after[lane] &= write.value_mask;
    }
  }

  std::array<Word, warp_size> before{};
  std::array<Word, warp_size> after{};
};

void acquire(Knowledge& known, const ScopedClock& clock) {
  known.ordered.join(clock.block);
  known.fenced.join(clock);
}

void count_fence(Handoffs& handoffs, Scope scope) {
  for (std::size_t within = 0; within <= static_cast<std::size_t>(scope); ++within) ++handoffs.fences[within];
}

// One access's dealings with the clocks that are published at its addresses.
class Exchanger {
 public:
  explicit Exchanger(const Access& access)
      : access_(access),
        instruction_(access.instruction),
        handoffs_(handoffs_of(access.warp.block)),
        known_(knowledge_of(access.warp)) {
    LaunchOrder* launch = order_of(access.warp.block).launch;
    if (launch != nullptr && instruction_.scope == Scope::device && !access.region->is_shared())
      everywhere_ = &launch->published;
  }

  void run() {
    if (!access_.writes()) {
      for (const unsigned lane : EachLane(distinct_lanes())) observe(lane, !instruction_.relaxed);
      return;
    }
    if (instruction_.releases) {
      released_ = past_of(access_.warp, access_.lanes);
      count_fence(handoffs_, instruction_.scope);
    }
    if (instruction_.idiom == Idiom::swap || !handoffs_.locks.empty()) return run_with_locks();
    for (const unsigned lane : EachLane(distinct_lanes())) {
      observe(lane, !instruction_.relaxed);
      publish(lane, passed_on());
    }
    // The lanes of one update take turns, so the later ones see what the earlier ones have released.
    if (instruction_.role == Role::atomic && instruction_.releases && distinct_lanes() != access_.lanes)
      observe(first_lane(access_.lanes), !instruction_.relaxed);
  }

 private:
  Mask distinct_lanes() const {
    return access_.pattern == Pattern::uniform ? lane_bit(first_lane(access_.lanes)) : access_.lanes;
  }
  Word address_of(unsigned lane) const { return access_.region->base + access_.offsets[lane]; }
  template <typename Visit>
  void for_words(unsigned lane, Visit visit) const {
    for (Word word = address_of(lane) / 4; word * 4 < address_of(lane) + access_.width; ++word) visit(word);
  }

  // A lock is taken by a swap that finds 0 and leaves something else, and given back by writing 0.
  void run_with_locks() {
    const Transitions values(access_);
    for (const unsigned lane : EachLane(access_.lanes)) {
      const bool takes = instruction_.idiom == Idiom::swap && instruction_.observes &&
                         !instruction_.acquires && values.before[lane] == 0 && values.after[lane] != 0;
      observe(lane, !instruction_.relaxed && !takes);
      ScopedClock passed = passed_on();
      const auto held = handoffs_.locks.find(address_of(lane));
      if (held != handoffs_.locks.end() && values.after[lane] == 0) {
        withhold_unfenced_section(held->second, passed);
        handoffs_.locks.erase(held);
      }
      publish(lane, passed);
      if (!takes) continue;
      const Clock past = past_of(access_.warp, lane_bit(lane));
      handoffs_.locks[address_of(lane)] = {past, handoffs_.fences};
    }
  }

  // A critical section needs a fence at each end. The first to hold a lock misses nothing without the first
  // fence, but it need not be the first on a GPU. So what it did under the lock is not passed on.
  void withhold_unfenced_section(const HeldLock& lock, ScopedClock& passed) const {
    const auto fences_in = [&](Scope scope) {
      const auto index = static_cast<std::size_t>(scope);
      return handoffs_.fences[index] - lock.fences[index];
    };
    if (fences_in(Scope::block) == 1) passed.block = lock.before;
    if (fences_in(Scope::device) == 1) passed.device = lock.before;
  }

  ScopedClock passed_on() const {
    ScopedClock passed = known_.fenced;
    passed.join({released_, released_});
    return passed;
  }

  void observe(unsigned lane, bool at_once) {
    if (!instruction_.observes && !instruction_.acquires) return;
    ScopedClock found;
    for_words(lane, [&](Word word) {
      if (const auto own = handoffs_.published.find(word); own != handoffs_.published.end())
        found.block.join(own->second);
      if (everywhere_ == nullptr) return;
      if (const auto any = everywhere_->find(word); any != everywhere_->end()) found.device.join(any->second);
    });
    if (at_once) {
      found.block.join(found.device);
      return acquire(known_, found);
    }
    known_.seen.join(found);
    known_.seen_by |= access_.lanes;
  }

  // An atomic update continues a release sequence, and a store of the whole word starts another.
  void publish(unsigned lane, const ScopedClock& passed) {
    const bool replaces = instruction_.role == Role::store && access_.width >= 4;
    const auto leave = [&](Published& published, Word word, const Clock& clock) {
      if (replaces) published.erase(word);
      if (!clock.empty()) published[word].join(clock);
    };
    for_words(lane, [&](Word word) {
      leave(handoffs_.published, word, passed.block);
      if (everywhere_ != nullptr) leave(*everywhere_, word, passed.device);
    });
  }

  const Access& access_;
  const Instruction& instruction_;
  Handoffs& handoffs_;
  Knowledge& known_;
  Published* everywhere_ = nullptr;  // if the access reaches other blocks
  Clock released_;
};

}  // namespace

void note_fence(const Fence& event) {
  const Instruction& fence = event.instruction;
  Knowledge& known = knowledge_of(event.warp);
  const bool is_wide = fence.scope == Scope::device;
  if (fence.acquires && (known.seen_by & event.lanes) != 0) {
    acquire(known, {std::exchange(known.seen.block, {}), {}});
    const Clock from_afar = is_wide ? std::exchange(known.seen.device, {}) : Clock{};
    acquire(known, {from_afar, from_afar});
    if (known.seen.device.empty()) known.seen_by = 0;
  }
  count_fence(handoffs_of(event.warp.block), fence.scope);
  if (!fence.releases) return;
  const Clock past = past_of(event.warp, event.lanes);
  known.fenced.join({past, is_wide ? past : Clock{}});
}

void hand_off(const Access& access) {
  Exchanger(access).run();
}

}  // namespace warpgrade::sim::races
