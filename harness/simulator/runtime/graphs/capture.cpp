#include "simulator/runtime/graphs/capture.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "simulator/runtime/calls/calls.hpp"

namespace warpgrade::sim {
namespace {

constexpr const char* capture_runs_nothing =
    "Between cudaStreamBeginCapture and cudaStreamEndCapture, work is only recorded. Allocate before the "
    "capture, and wait after cudaGraphLaunch.";

std::string capture_text(const Runtime& runtime, const Capture& capture) {
  return "the capture that began at " + runtime.device.locations.text(capture.began_at);
}

[[noreturn]] void break_capture(Capture& capture, cudaError_t code, std::string why, std::string hint) {
  capture.invalidated = true;
  throw ApiError{code, std::move(why), std::move(hint)};
}

void require_intact(const Runtime& runtime, const Capture& capture) {
  if (!capture.invalidated) return;
  throw ApiError{cudaErrorStreamCaptureInvalidated,
                 "an earlier error has invalidated " + capture_text(runtime, capture)};
}

void append_node(Runtime& runtime, CapturePoint& point, NodeAction action) {
  point.nodes = {Graphs::of(runtime).add_node(point.capture->graph, point.nodes, std::move(action))};
}

// Breaks the captures that `forbids` the current call.
template <typename Forbids>
void refuse_during_captures(Runtime& runtime, Forbids forbids) {
  Capture* broken = nullptr;
  for (auto& [stream, point] : Captures::of(runtime).streams) {
    if (!forbids(*point.capture)) continue;
    broken = point.capture.get();
    broken->invalidated = true;
  }
  if (broken == nullptr) return;
  throw ApiError{cudaErrorStreamCaptureUnsupported,
                 "it is not allowed during " + capture_text(runtime, *broken), capture_runs_nothing};
}

}  // namespace

void CapturePoint::join(const std::vector<Word>& others) {
  for (const Word other : others) {
    if (std::ranges::count(nodes, other) == 0) nodes.push_back(other);
  }
}

CapturePoint* capture_point_of(Runtime& runtime, unsigned stream, bool invalidates) {
  auto& captured = Captures::of(runtime).streams;
  if (const auto found = captured.find(stream); found != captured.end()) return &found->second;
  const Queue& queue = runtime.queue;
  for (auto& [other, point] : captured) {
    if (!queue.is_default(stream) || !queue.is_blocking(other) ||
        queue.device_of(other) != queue.device_of(stream))
      continue;
    point.capture->invalidated |= invalidates;
    throw ApiError{
        cudaErrorStreamCaptureImplicit,
        "it uses the default stream, which would wait for " + capture_text(runtime, *point.capture),
        "During a capture, give the captured stream to every launch, and use the Async form of "
        "copies and memsets."};
  }
  return nullptr;
}

void invalidate_capture_of(Runtime& runtime, unsigned stream) {
  auto& captured = Captures::of(runtime).streams;
  if (const auto found = captured.find(stream); found != captured.end())
    found->second.capture->invalidated = true;
}

bool is_recorded(Runtime& runtime, const Operation& operation) {
  if (Captures::of(runtime).sink != nullptr) return true;
  const CapturePoint* point = capture_point_of(runtime, operation.stream);
  if (point != nullptr) require_intact(runtime, *point->capture);
  return point != nullptr;
}

void record_work(Runtime& runtime, const Operation& operation, Work work, cudaGraphNodeType type,
                 NodeParameters parameters) {
  Captures& captures = Captures::of(runtime);
  NodeAction action{type, std::move(parameters), operation, std::move(work)};
  if (captures.sink != nullptr) {
    *captures.sink = std::move(action);
  } else {
    append_node(runtime, captures.streams.at(operation.stream), std::move(action));
  }
}

std::optional<NodeAction> work_issued_by(Runtime& runtime, const std::function<void()>& issue) {
  std::optional<NodeAction> action;
  const auto unplug = [](Captures* captures) { captures->sink = nullptr; };
  const std::unique_ptr<Captures, decltype(unplug)> captures(&Captures::of(runtime), unplug);
  captures->sink = &action;
  issue();
  return action;
}

std::optional<NodeAction> work_of_call(Runtime& runtime, std::string_view name,
                                       std::initializer_list<Word> words) {
  Request request;
  std::ranges::copy(words, request.words.begin());
  return work_issued_by(runtime, [&] { calls_by_name().at(name)->serve(runtime, request); });
}

bool capture_event_record(Runtime& runtime, Word event, unsigned stream, bool external) {
  CapturePoint* point = capture_point_of(runtime, stream);
  if (point == nullptr) {
    Captures::of(runtime).events.erase(event);
    return false;
  }
  require_intact(runtime, *point->capture);
  if (external) {
    append_node(runtime, *point, {cudaGraphNodeTypeEventRecord, event});
  } else {
    Captures::of(runtime).events[event] = *point;
  }
  return true;
}

bool capture_event_wait(Runtime& runtime, Word event, unsigned stream, bool external) {
  Captures& captures = Captures::of(runtime);
  CapturePoint* point = capture_point_of(runtime, stream);
  if (point != nullptr) require_intact(runtime, *point->capture);
  if (point != nullptr && external) {
    append_node(runtime, *point, {cudaGraphNodeTypeWaitEvent, event});
    return true;
  }
  const auto recorded = captures.events.find(event);
  if (recorded == captures.events.end()) {
    if (point == nullptr || !runtime.events.at(event).point) return point != nullptr;
    break_capture(*point->capture, cudaErrorStreamCaptureIsolation,
                  "the event was recorded outside " + capture_text(runtime, *point->capture),
                  "Record the event after cudaStreamBeginCapture, in a stream that is being captured.");
  }
  Capture& source = *recorded->second.capture;
  if (source.ended) {
    invalidate_capture_of(runtime, stream);
    require_uncaptured_event(runtime, event);
  }
  if (runtime.queue.is_default(stream)) {
    break_capture(source, cudaErrorStreamCaptureImplicit,
                  "the default stream cannot join " + capture_text(runtime, source),
                  "Fork into a stream that you have created.");
  }
  if (point != nullptr && point->capture.get() != &source) {
    source.invalidated = true;
    break_capture(*point->capture, cudaErrorStreamCaptureMerge,
                  "the stream and the event belong to different captures",
                  "Begin the capture in one stream only. Others join it by waiting for one of its events.");
  }
  captures.streams.try_emplace(stream, CapturePoint{recorded->second.capture})
      .first->second.join(recorded->second.nodes);
  return true;
}

void require_uncaptured_stream(Runtime& runtime, unsigned stream) {
  const CapturePoint* point = capture_point_of(runtime, stream);
  if (point == nullptr) return;
  break_capture(*point->capture, cudaErrorStreamCaptureUnsupported,
                "the stream is part of " + capture_text(runtime, *point->capture), capture_runs_nothing);
}

void require_uncaptured_event(Runtime& runtime, Word event, bool invalidates) {
  const auto& events = Captures::of(runtime).events;
  const auto found = events.find(event);
  if (found == events.end()) return;
  Capture& capture = *found->second.capture;
  capture.invalidated |= invalidates;
  throw ApiError{capture.ended ? cudaErrorInvalidValue : cudaErrorCapturedEvent,
                 fmt::format("the event was last recorded in {}, where it only stands for an edge",
                             capture_text(runtime, capture)),
                 "To time a graph or wait for it, record events before and after cudaGraphLaunch."};
}

void require_no_strict_capture(Runtime& runtime) {
  if (Captures::of(runtime).streams.empty()) return;
  const cudaStreamCaptureMode own = Captures::of(runtime).thread_modes[runtime.call.thread];
  refuse_during_captures(runtime, [&](const Capture& capture) {
    if (own == cudaStreamCaptureModeRelaxed || capture.mode == cudaStreamCaptureModeRelaxed) return false;
    return capture.thread == runtime.call.thread ||
           (own == cudaStreamCaptureModeGlobal && capture.mode == cudaStreamCaptureModeGlobal);
  });
}

void check_call_against_captures(Runtime& runtime) {
  if (Captures::of(runtime).streams.empty()) return;
  static const std::set<std::string_view> unsafe = {
      "cudaMalloc",    "cudaMallocPitch", "cudaMalloc3D", "cudaMallocManaged", "cudaMallocHost",
      "cudaHostAlloc", "cudaMallocArray", "cudaFree",     "cudaFreeHost",      "cudaFreeArray"};
  const std::string_view name = runtime.call.name;
  if (unsafe.contains(name) || name.starts_with("cudaGraphInstantiate")) require_no_strict_capture(runtime);
  if (name != "cudaDeviceSynchronize" && name != "cudaThreadSynchronize") return;
  refuse_during_captures(runtime, [&](const Capture& capture) {
    return runtime.queue.device_of(capture.origin) == runtime.current_device();
  });
}

}  // namespace warpgrade::sim
