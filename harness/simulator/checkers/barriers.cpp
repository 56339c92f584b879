// barrier-divergence: threads that wait for others that are waiting somewhere else, or that have gone on
// without them.
#include <fmt/format.h>

#include "simulator/checkers/checkers.hpp"

namespace warpgrade::sim {
namespace {

void report_different_barriers(Warp& warp, const Path& path, const Warp& other_warp, const Path& other) {
  Device& device = warp.device;
  warp.log().report({FindingKind::barrier_divergence, path.at->location, other.at->location}, [&] {
    const std::string other_thread =
        thread_text(warp.launch.operation.block, other_warp.first_thread + first_lane(other.lanes));
    warp.enter(*path.frame);
    Finding finding = warp.finding(FindingKind::barrier_divergence, *path.at, first_lane(path.lanes),
                                   "threads of one block wait at different barriers",
                                   "All threads of a block must reach the same __syncthreads(). Move it out "
                                   "of the if, or out of a loop whose "
                                   "length differs between threads, and guard only the work.");
    device.locations.relate(finding, other.at->location,
                            fmt::format("thread {} waits here instead", other_thread));
    return finding;
  });
}

// The first thread of a block to write a result at a point from which it can reach no barrier.
struct ThreadPastBarriers {
  const Instruction* write = nullptr;
  unsigned thread = 0;
};

void note_write_past_barriers(const Access& access) {
  Warp& warp = access.warp;
  if (!access.instruction.past_barriers || !access.region->is_global() || warp.frame().caller != nullptr)
    return;
  ThreadPastBarriers& first = warp.block.state.get<ThreadPastBarriers>();
  if (first.write == nullptr) first = {&access.instruction, warp.first_thread + first_lane(access.lanes)};
}

// It works, as the GPU counts those threads once they exit, but CUDA does not promise that.
void warn_of_skipped_barrier(Warp& warp, const Path& path, const ThreadPastBarriers& skipper) {
  if (warp.device.locations.in_library(path.at->location)) return;
  const FindingLog::Key key{FindingKind::barrier_divergence, path.at->location, unknown_location,
                            static_cast<std::uint16_t>(Severity::warning)};
  warp.log().report(key, [&] {
    const std::string thread = thread_text(warp.launch.operation.block, skipper.thread);
    warp.enter(*path.frame);
    Finding finding =
        warp.finding(FindingKind::barrier_divergence, *path.at, first_lane(path.lanes),
                     fmt::format("thread {} skips this barrier and goes on working", thread),
                     "All threads of a block must reach the same __syncthreads(). Move it out of "
                     "the if or the loop, and guard only the work.");
    finding.severity = Severity::warning;
    warp.device.locations.relate(finding, skipper.write->location,
                                 fmt::format("thread {} writes here without having waited", thread));
    return finding;
  });
}

// Threads that have exited count as arrived, so an early return is legal.
void check_barrier_agreement(const BlockWaiting& event) {
  Warp* first_warp = nullptr;
  for (Warp& warp : event.block.warps()) {
    for (const Path& path : warp.paths()) {
      if (first_warp == nullptr) first_warp = &warp;
      const Path& first = first_warp->paths().front();
      if (path.at != first.at) return report_different_barriers(*first_warp, first, warp, path);
    }
  }
  const auto* skipper = event.block.state.find<ThreadPastBarriers>();
  if (first_warp != nullptr && skipper != nullptr && skipper->write != nullptr)
    warn_of_skipped_barrier(*first_warp, first_warp->paths().front(), *skipper);
}

void report_missing_lanes(const MissingLanes& event) {
  Warp& warp = event.warp;
  const Path& path = event.path;
  const Mask missing = event.missing;
  warp.log().report({FindingKind::barrier_divergence, path.at->location}, [&] {
    warp.enter(*path.frame);
    Finding finding = warp.finding(
        FindingKind::barrier_divergence, *path.at, first_lane(path.lanes),
        fmt::format("the mask {:#010x} names lanes ({:#010x}) that never reach this warp operation",
                    path.awaited, missing),
        "Let every lane in the mask make the call, or compute the mask with __ballot_sync before the "
        "branch.");
    for (const Path& other : warp.paths()) {
      if (!has_lane(other.lanes, first_lane(missing))) continue;
      warp.device.locations.relate(finding, other.at->location,
                                   fmt::format("lane {} waits here instead", first_lane(missing)));
    }
    return finding;
  });
}

}  // namespace

void subscribe_barriers(Observers& observers) {
  observers.subscribe(note_write_past_barriers);
  observers.subscribe(check_barrier_agreement);
  observers.subscribe(report_missing_lanes);
}

}  // namespace warpgrade::sim
