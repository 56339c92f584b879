// Streams, events and host functions.
#include <algorithm>

#include <fmt/format.h>

#include "simulator/machine/limits.hpp"
#include "simulator/runtime/calls/calls.hpp"
#include "simulator/runtime/graphs/capture.hpp"

namespace warpgrade::sim {
namespace {

constexpr int highest_priority = -5;

void create_stream_with_priority(Runtime& runtime, HostPointer<Word> result, unsigned flags, int priority) {
  require(flags <= cudaStreamNonBlocking, "the flags are not valid");

  const Word handle = runtime.new_handle();
  runtime.host.put(result, handle);
  runtime.streams[handle] = {runtime.queue.add_stream(flags == cudaStreamDefault, runtime.current_device()),
                             flags, std::clamp(priority, highest_priority, 0)};
}

void create_stream_with_flags(Runtime& runtime, HostPointer<Word> result, unsigned flags) {
  create_stream_with_priority(runtime, result, flags, 0);
}
void create_stream(Runtime& runtime, HostPointer<Word> result) {
  create_stream_with_flags(runtime, result, cudaStreamDefault);
}

// Work that is pending goes on.
void destroy_stream(Runtime& runtime, StreamHandle handle) {
  StreamRecord& stream = runtime.stream(handle);
  if (!runtime.streams.contains(handle.value)) {
    throw ApiError{cudaErrorInvalidResourceHandle, "a default stream cannot be destroyed"};
  }
  stream.destroyed = true;
  stream.destroyed_at = runtime.call.location;
}

void get_stream_flags(Runtime& runtime, StreamHandle stream, HostPointer<unsigned> flags) {
  runtime.host.put(flags, runtime.stream(stream).flags);
}
void get_priority(Runtime& runtime, StreamHandle stream, HostPointer<int> priority) {
  runtime.host.put(priority, runtime.stream(stream).priority);
}

void get_priority_range(Runtime& runtime, HostPointer<int> least, HostPointer<int> greatest) {
  if (least.address != 0) runtime.host.put(least, 0);
  if (greatest.address != 0) runtime.host.put(greatest, highest_priority);
}

// For a call that waits for the stream or asks about it.
StreamPoint end_of_stream(Runtime& runtime, StreamHandle stream) {
  const unsigned number = runtime.stream(stream).number;
  require_uncaptured_stream(runtime, number);
  require_no_strict_capture(runtime);
  return runtime.queue.end_of(number);
}

// A query that succeeds is a wait. "Not ready" is an answer and no error.
Word query(Runtime& runtime, const StreamPoint& point) {
  runtime.queue.advance(true);
  if (!runtime.queue.is_done(point.clock)) return cudaErrorNotReady;
  runtime.wait_for(point.clock);
  return cudaSuccess;
}

void synchronise_stream(Runtime& runtime, StreamHandle stream) {
  runtime.wait_for(end_of_stream(runtime, stream).clock);
}
Word query_stream(Runtime& runtime, StreamHandle stream) {
  return query(runtime, end_of_stream(runtime, stream));
}

void create_event_with_flags(Runtime& runtime, HostPointer<Word> result, unsigned flags) {
  require(flags < 2 * cudaEventInterprocess &&
              ((flags & cudaEventInterprocess) == 0 || (flags & cudaEventDisableTiming) != 0),
          "the flags are not valid");
  const Word handle = runtime.new_handle();
  runtime.host.put(result, handle);
  runtime.events[handle] = {.flags = flags, .device = runtime.current_device()};
  limits::events.require(runtime.events.size());
}

void create_event(Runtime& runtime, HostPointer<Word> result) {
  create_event_with_flags(runtime, result, cudaEventDefault);
}
void destroy_event(Runtime& runtime, Word event) {
  event_at(runtime, event) = {.destroyed_at = runtime.call.location, .destroyed = true};
}

void record_event_with_flags(Runtime& runtime, Word handle, StreamHandle stream, unsigned flags) {
  EventRecord& event = event_at(runtime, handle);
  const unsigned number = runtime.stream(stream).number;
  require(flags <= cudaEventRecordExternal, "the flags are not valid");
  if (event.device != runtime.queue.device_of(number)) {
    throw ApiError{cudaErrorInvalidResourceHandle,
                   fmt::format("the event belongs to device {}, and the stream to device {}", event.device,
                               runtime.queue.device_of(number)),
                   "Create an event for each device, while that device is current."};
  }
  if (!capture_event_record(runtime, handle, number, flags == cudaEventRecordExternal))
    event.point = runtime.queue.end_of(number);
}
void record_event(Runtime& runtime, Word event, StreamHandle stream) {
  record_event_with_flags(runtime, event, stream, cudaEventRecordDefault);
}

// For a call that waits for the event or asks about it. One that was never recorded stands for no work.
StreamPoint recorded_point(Runtime& runtime, Word handle) {
  const EventRecord& event = event_at(runtime, handle);
  require_uncaptured_event(runtime, handle);
  require_no_strict_capture(runtime);
  return event.point.value_or(StreamPoint{});
}

void synchronise_event(Runtime& runtime, Word event) {
  runtime.wait_for(recorded_point(runtime, event).clock);
}
Word query_event(Runtime& runtime, Word event) {
  return query(runtime, recorded_point(runtime, event));
}

void wait_for_event(Runtime& runtime, StreamHandle stream, Word event, unsigned flags) {
  require(flags <= cudaEventWaitExternal, "the flags are not valid");
  const unsigned number = runtime.stream(stream).number;
  const std::optional<StreamPoint>& point = event_at(runtime, event).point;
  if (!capture_event_wait(runtime, event, number, flags == cudaEventWaitExternal) && point)
    runtime.queue.wait_in_stream(number, *point);
}

Word get_elapsed_time(Runtime& runtime, HostPointer<float> milliseconds, Word start, Word stop) {
  Host::not_null(milliseconds.address);
  std::vector<double> times;
  for (const Word handle : {start, stop}) {
    const EventRecord& event = event_at(runtime, handle);
    require_uncaptured_event(runtime, handle, false);
    if (event.device != event_at(runtime, start).device)
      throw ApiError{cudaErrorInvalidResourceHandle, "the events belong to different devices"};
    if (!event.point)
      throw ApiError{cudaErrorInvalidResourceHandle, "one of the events was never recorded",
                     "Call cudaEventRecord on both first."};
    if ((event.flags & cudaEventDisableTiming) != 0)
      throw ApiError{cudaErrorInvalidResourceHandle, "one of the events has timing disabled"};
    if (!runtime.queue.is_done(event.point->clock)) return cudaErrorNotReady;
    times.push_back(runtime.queue.time_of(*event.point));
    if (times.back() >
        runtime.queue.time_of(StreamPoint{runtime.queue.host_clock(), event.point->host_time})) {
      runtime.report(FindingKind::unsynchronized,
                     "the time is asked of an event that the host has not waited for; on a GPU this can fail "
                     "as 'not ready'",
                     "Call cudaEventSynchronize on the later event first.", Severity::warning);
    }
  }
  const double elapsed = (times[1] - times[0]) / 1000;
  const bool is_slowed = runtime.device.job.experiment == Experiment::slow_events;
  runtime.host.put(milliseconds, static_cast<float>(is_slowed ? 2 * elapsed + 1 : elapsed));
  return cudaSuccess;
}

void issue_host_function(Runtime& runtime, StreamHandle stream, Word function,
                         std::array<Word, 3> arguments) {
  Host::not_null(function);
  const auto call = [&runtime, function, arguments](Work& work) {
    // The function may tell the rest of the host that the work before it is done, by means that are not seen
    // here.
    runtime.queue.inform_host(work.after.clock);
    runtime.guards.update();
    runtime.deliver_printed();
    runtime.host.call(function, arguments);
    return 0.0;
  };
  const Operation operation = runtime.operation_in(stream);
  const Work work{.needs_host = true, .run = call};
  if (is_recorded(runtime, operation)) {
    return record_work(
        runtime, operation, work, cudaGraphNodeTypeHost,
        cudaHostNodeParams{reinterpret_cast<cudaHostFn_t>(function), reinterpret_cast<void*>(arguments[0])});
  }
  runtime.queue.issue(operation, work);
}

void add_callback(Runtime& runtime, StreamHandle stream, Word function, Word data, unsigned flags) {
  require(flags == 0, "the flags must be 0");
  require_uncaptured_stream(runtime, runtime.stream(stream).number);
  issue_host_function(runtime, stream, function, {stream.value, cudaSuccess, data});
}

void launch_host_function(Runtime& runtime, StreamHandle stream, Word function, Word data) {
  issue_host_function(runtime, stream, function, {data});
}

}  // namespace

EventRecord& event_at(Runtime& runtime, Word handle) {
  const auto found = runtime.events.find(handle);
  if (found == runtime.events.end())
    throw ApiError{cudaErrorInvalidResourceHandle, "the event was never created",
                   "Call cudaEventCreate first."};
  if (found->second.destroyed) {
    throw ApiError{cudaErrorInvalidResourceHandle,
                   "the event was destroyed at " + runtime.device.locations.text(found->second.destroyed_at),
                   "Destroy each event once, after its last use."};
  }
  return found->second;
}

std::span<const RuntimeCall> stream_calls() {
  static constexpr auto table = std::to_array<RuntimeCall>({
      {"cudaStreamCreate", serve<create_stream>},
      {"cudaStreamCreateWithFlags", serve<create_stream_with_flags>},
      {"cudaStreamCreateWithPriority", serve<create_stream_with_priority>},
      {"cudaStreamDestroy", serve<destroy_stream>},
      {"cudaStreamGetFlags", serve<get_stream_flags>},
      {"cudaStreamGetPriority", serve<get_priority>},
      {"cudaDeviceGetStreamPriorityRange", serve<get_priority_range>},
      {"cudaStreamSynchronize", serve<synchronise_stream>},
      {"cudaStreamQuery", serve<query_stream>},
      {"cudaStreamWaitEvent", serve<wait_for_event>},
      {"cudaStreamAddCallback", serve<add_callback>},
      {"cudaLaunchHostFunc", serve<launch_host_function>},
      {"cudaEventCreate", serve<create_event>},
      {"cudaEventCreateWithFlags", serve<create_event_with_flags>},
      {"cudaEventDestroy", serve<destroy_event>},
      {"cudaEventRecord", serve<record_event>},
      {"cudaEventRecordWithFlags", serve<record_event_with_flags>},
      {"cudaEventSynchronize", serve<synchronise_event>},
      {"cudaEventQuery", serve<query_event>},
      {"cudaEventElapsedTime", serve<get_elapsed_time>},
  });
  return table;
}

}  // namespace warpgrade::sim
