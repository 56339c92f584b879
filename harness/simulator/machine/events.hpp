// What the simulated machine tells its observers. An event concerns a whole warp, block or launch, never one
// thread, so that a checker costs one call for 32 lanes. The machine does not know who is listening.
//
// Unless Launch::runs_in_order(), several blocks run at once, and all that they did may be undone. So an
// observer of a warp's or a block's event changes only the `state` of that warp, block or worker, and reports
// to Warp::log(). To change anything else, it first calls Warp::require_order().
#pragma once

#include <tuple>
#include <vector>

#include "simulator/decoder/instruction.hpp"
#include "simulator/memory/validity.hpp"

namespace warpgrade::sim {

class Block;
class Launch;
struct Device;
struct Path;
struct Region;
struct Transfer;
struct Worker;

// A load, store or atomic with good addresses, before any data moves. access.hpp defines it.
struct Access;

// A store that was announced earlier, such as an asynchronous copy's, takes effect only now.
struct LateWrite {
  const Access& access;
};

enum class AddressFault : std::uint8_t { out_of_bounds, misaligned, freed };

// One lane's address is bad, so that lane moves no data. `access.region` is the nearest region, or null.
struct BadAccess {
  const Access& access;
  unsigned lane;
  Word address;
  AddressFault fault;
};

// Some lanes of a warp run an instruction. The events that derive from this say of what sort it is.
struct WarpEvent {
  Warp& warp;
  const Instruction& instruction;
  Mask lanes;
};

// `lanes` take a branch, and the other active lanes do not.
struct Divergence : WarpEvent {};
// A shuffle, or a reduction across the warp.
struct Shuffle : WarpEvent {};
// `lanes` have all reached a __syncwarp.
struct WarpSync : WarpEvent {};
// `lanes` arrive at a block's barrier.
struct BarrierArrival : WarpEvent {
  unsigned barrier = 0;
  unsigned expected = 0;  // the threads that complete it, or 0 for the whole block
};
// The instruction has its scope.
struct Fence : WarpEvent {};

// All that `lanes` have done, or know to be done, comes before whatever follows a later Acquire of the same
// key in this block. The releases of a key add up.
struct Release : WarpEvent {
  Word key;
};
struct Acquire : WarpEvent {
  Word key;
};

// `lanes` have fetched through a texture object that is bound to the region.
struct TextureFetch : WarpEvent {
  const Region& region;
};

// A warp loads, stores or multiplies matrices for its tensor cores. isa/matrix_use.hpp defines it.
struct MatrixUse;
// Lanes group their asynchronous copies, wait for them or hand them to an mbarrier. In isa/async_events.hpp.
struct CopySync;
// Lanes test whether a phase of an mbarrier has ended. In isa/async_events.hpp.
struct MbarrierUse;

// The path waits in a shuffle, vote or __syncwarp for lanes that will never come, and goes on without them.
struct MissingLanes {
  Warp& warp;
  const Path& path;
  Mask missing;
};

// Every thread that has not exited waits at a barrier, though perhaps not at the same one.
struct BlockWaiting {
  Block& block;
};
// No thread of the block can run until one of those in Wait::turn is let go.
struct TurnAwaited {
  Block& block;
};
// The threads that wait at a barrier are about to go on.
struct BarrierRelease {
  Block& block;
  // All that the block has done comes before all that it does next. If not, only `barrier` lets threads go.
  bool whole_block = true;
  unsigned barrier = 0;
};

// A block starts to run, or goes on after it was suspended.
struct BlockResume {
  Block& block;
};
// A block that spins makes way for others.
struct BlockSuspend {
  Block& block;
};
// A block has finished.
struct BlockEnd {
  Block& block;
};
// The effects of one more finished block are committed, and `launch.work` includes them. These events come
// one at a time, in the order of the blocks. If the launch starts over in order, so do they.
struct BlockCommit {
  Launch& launch;
  std::uint64_t blocks_done;
};
// A worker has run its last block, and what it did stands. These come one at a time, just before LaunchEnd.
struct WorkerEnd {
  Worker& worker;
};

// Before the first block of a launch runs.
struct LaunchStart {
  Launch& launch;
};
// A launch runs: just after its start, and again after each time that it has waited for other work.
struct LaunchResume {
  Launch& launch;
};
// The last block has finished, or the kernel has failed.
struct LaunchEnd {
  Launch& launch;
};

// A copy, memset or free reads or writes a range of a region.
struct TransferAccess {
  const Transfer& transfer;
  Region& region;
  std::size_t offset;
  std::size_t size;
  bool writes;
};

enum class Use : std::uint8_t { branch, address, result, printed };

// An undefined value has come to matter. undefined.hpp explains how such values travel.
struct UndefinedUse {
  Device& device;
  OriginId origin;
  Use use;
  LocationId used_at;
};

// The program has come to its own end, and no kernel has failed.
struct CleanExit {
  Device& device;
};

// The functions that are called for each type of event, in the order in which they subscribed.
template <typename... Events>
class ObserversOf {
 public:
  template <typename Event>
  using Observer = void (*)(const Event&);

  template <typename Event>
  void subscribe(Observer<Event> observer) {
    std::get<std::vector<Observer<Event>>>(observers_).push_back(observer);
  }

  // For an observer whose finding says more than that of another, with the same key, would.
  template <typename Event>
  void subscribe_first(Observer<Event> observer) {
    auto& observers = std::get<std::vector<Observer<Event>>>(observers_);
    observers.insert(observers.begin(), observer);
  }

  template <typename Event>
  void notify(const Event& event) const {
    for (const Observer<Event> observer : std::get<std::vector<Observer<Event>>>(observers_)) observer(event);
  }

 private:
  std::tuple<std::vector<Observer<Events>>...> observers_;
};

using Observers =
    ObserversOf<Access, LateWrite, BadAccess, Divergence, Shuffle, WarpSync, BarrierArrival, Fence, Release,
                Acquire, TextureFetch, MatrixUse, CopySync, MbarrierUse, MissingLanes, BlockWaiting,
                TurnAwaited, BarrierRelease, BlockResume, BlockSuspend, BlockEnd, BlockCommit, WorkerEnd,
                LaunchStart, LaunchResume, LaunchEnd, TransferAccess, UndefinedUse, CleanExit>;

}  // namespace warpgrade::sim
