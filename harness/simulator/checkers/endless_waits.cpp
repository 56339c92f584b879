// barrier-divergence at an mbarrier: a block waits for arrivals or bytes that none of its threads will bring.
#include <fmt/format.h>

#include "simulator/checkers/checkers.hpp"
#include "simulator/isa/async_events.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

// A wait with a time limit ends sooner, because a clock that is read so often runs fast.
constexpr unsigned turns_when_endless = 2048;

struct VainWaits {
  std::unique_ptr<MbarrierUse> first;  // of the block's current turn
  Frame* frame = nullptr;
  unsigned idle_turns = 0;
};

void note_vain_wait(const MbarrierUse& wait) {
  if (wait.has_ended) return;
  auto& waits = wait.warp.block.state.get<VainWaits>();
  if (waits.first) return;
  waits.first = std::make_unique<MbarrierUse>(wait);
  waits.frame = &wait.warp.frame();
}

[[noreturn]] void report_endless_wait(const MbarrierUse& wait, Frame& frame) {
  Warp& warp = wait.warp;
  warp.require_order();
  warp.enter(frame);
  Finding finding{
      FindingKind::barrier_divergence,
      fmt::format("this wait never ends: the barrier lacks {} of its {}", wait.pending,
                  count_of(wait.expected, "arrival")),
      "Initialise the barrier with the number of threads that arrive in each phase, and let all of "
      "them arrive. In a block's cuda::pipeline, every producer must commit each stage and every "
      "consumer release it."};
  if (wait.pending == 0) {
    finding.message = "this wait never ends: the barrier expects other bytes than have been copied";
    finding.hint = "The bytes that a phase expects must equal those of its bulk copies.";
  }
  warp.report(wait.instruction, first_lane(wait.lanes), finding);
  warp.device.fault = DeviceFault::trap;
  throw KernelAborted{};
}

// A block that changes nothing, and reads nothing that others could change, only repeats itself.
void count_idle_turn(const BlockSuspend& event) {
  if (event.block.state.find<VainWaits>() == nullptr) return;
  auto& waits = event.block.state.get<VainWaits>();
  const WorkDone& work = event.block.effects.work;
  if (!waits.first || work.stores != 0 || work.global_sectors != 0) {
    waits.idle_turns = 0;
  } else if (++waits.idle_turns == turns_when_endless) {
    report_endless_wait(*waits.first, *waits.frame);
  }
  waits.first.reset();
}

}  // namespace

void subscribe_endless_waits(Observers& observers) {
  observers.subscribe(note_vain_wait);
  observers.subscribe(count_idle_turn);
}

}  // namespace warpgrade::sim
