#include "simulator/runtime/children/child_work.hpp"

#include <utility>

#include <fmt/format.h>

#include "simulator/machine/limits.hpp"
#include "simulator/runtime/calls/calls.hpp"

namespace warpgrade::sim {
namespace {

constexpr Word thread_stream_handle = 2;
constexpr Word tail_stream_handle = 3;
constexpr Word fire_and_forget_handle = 4;

struct ChildrenOfRun {
  std::deque<ChildOperation> operations;
  std::list<Work> handed_over;
};

// The lanes of the streams that are not created lie above every handle.
Word special_lane(Word handle, std::uint64_t owner) {
  return (handle + 1) << 60 | owner;
}

}  // namespace

Word Offspring::create_stream(Runtime& runtime) {
  return *streams_.insert(runtime.new_handle()).first;
}

void Offspring::destroy_stream(Word handle) {
  require(streams_.erase(handle) > 0, "the stream is not one that this grid has created");
}

Word Offspring::create_event(Runtime& runtime) {
  return events_.try_emplace(runtime.new_handle()).first->first;
}

void Offspring::destroy_event(Word handle) {
  device_event_at(handle);
  events_.erase(handle);
}

ChildrenAwaited& Offspring::device_event_at(Word handle) {
  const auto found = events_.find(handle);
  require(found != events_.end(), "the event is not one that this grid has created");
  return found->second;
}

Word Offspring::lane_of(const DeviceStream& stream) const {
  if (stream.handle < thread_stream_handle) return special_lane(0, stream.block);
  if (stream.handle == thread_stream_handle)
    return special_lane(stream.handle, stream.block * model::threads_per_block + stream.thread);
  if (stream.handle == tail_stream_handle) return special_lane(stream.handle, 0);
  if (stream.handle == fire_and_forget_handle) return special_lane(stream.handle, children_.size());
  if (streams_.contains(stream.handle)) return stream.handle;
  throw ApiError{cudaErrorInvalidValue, "the stream is not one that this grid has created",
                 "A kernel cannot use the streams of the host or of its parent. Create one in the kernel, or "
                 "use cudaStreamFireAndForget."};
}

Word Offspring::lane_for_events(const DeviceStream& stream) const {
  require(stream.handle != tail_stream_handle && stream.handle != fire_and_forget_handle,
          "the tail launch and fire-and-forget streams have no events");
  return lane_of(stream);
}

void Offspring::record_event(Word event, const DeviceStream& stream) {
  const Word lane = lane_for_events(stream);
  const Lane& own = lanes_[lane];
  ChildrenAwaited& point = device_event_at(event) = own.awaited ? *own.awaited : ChildrenAwaited{};
  point[lane] = own.issued_below;
}

void Offspring::wait_for_event(const DeviceStream& stream, Word event) {
  Lane& own = lanes_[lane_for_events(stream)];
  ChildrenAwaited joined = own.awaited ? *own.awaited : ChildrenAwaited{};
  for (const auto& [lane, below] : device_event_at(event)) joined[lane] = std::max(joined[lane], below);
  own.awaited = std::make_shared<const ChildrenAwaited>(std::move(joined));
}

void Offspring::add_child(Launch& parent, const DeviceStream& stream, const Operation& operation, Work work,
                          std::size_t most_pending) {
  const Word lane = lane_of(stream);
  const Operation& issuer = parent.operation;
  const std::uint32_t ancestors =
      issuer.parent == nullptr ? 0 : static_cast<const ChildOperation&>(issuer).unfinished_ancestors;
  // Other children may end in time to make room, but these cannot.
  if (ancestors + tails_.size() >= most_pending) {
    throw ApiError{cudaErrorLaunchPendingCountExceeded,
                   fmt::format("the device has room for {} launches that have not ended", most_pending),
                   "Check that the recursion ends. If it does, launch fewer and larger grids, or raise "
                   "cudaLimitDevRuntimePendingLaunchCount with cudaDeviceSetLimit."};
  }
  std::deque<ChildOperation>& all = parent.device.state.get<ChildrenOfRun>().operations;
  limits::operations.require(all.size() + 1);
  if (place_.empty()) place_ = parent.device.memory.keep("a stream of " + operation_text(issuer));
  ChildOperation& child = all.emplace_back(operation, issuer);
  child.runs_in = place_;
  child.position = parent.state.get<ChildrenIssued>().count++;
  child.lane = lane;
  child.is_tail = stream.handle == tail_stream_handle;
  child.unfinished_ancestors = ancestors + (child.is_tail ? 0 : 1);
  child.awaited = lanes_[lane].awaited;
  lanes_[lane].issued_below = child.position + 1;
  work.operation = &child;
  (child.is_tail ? tails_ : children_).push_back(std::move(work));
}

std::list<Work> Offspring::take() {
  children_.splice(children_.end(), tails_);
  return std::exchange(children_, {});
}

void hand_over_children(Launch& launch) {
  if (launch.state.find<Offspring>() != nullptr)
    launch.device.state.get<ChildrenOfRun>().handed_over = launch.state.get<Offspring>().take();
}

std::list<Work> take_children(Device& device) {
  return std::exchange(device.state.get<ChildrenOfRun>().handed_over, {});
}

}  // namespace warpgrade::sim
