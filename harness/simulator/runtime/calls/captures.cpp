// Beginning, ending and asking about the capture of a stream.
#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "simulator/runtime/calls/edge_data.hpp"
#include "simulator/runtime/graphs/capture.hpp"

namespace warpgrade::sim {
namespace {

cudaStreamCaptureMode capture_mode_of(unsigned mode) {
  require(mode <= cudaStreamCaptureModeRelaxed, "there is no such mode");
  return static_cast<cudaStreamCaptureMode>(mode);
}

// Without a graph, it makes one.
void begin_capture_in(Runtime& runtime, StreamHandle handle, Word graph, std::vector<Word> nodes,
                      unsigned mode) {
  const unsigned stream = runtime.stream(handle).number;
  Capture capture{graph,     stream, capture_mode_of(mode), runtime.call.thread, runtime.call.location,
                  graph == 0};
  if (runtime.queue.is_default(stream)) {
    throw ApiError{cudaErrorStreamCaptureUnsupported, "the default stream cannot be captured",
                   "Create a stream, and give it to the capture and to all the work in it."};
  }
  if (capture_point_of(runtime, stream) != nullptr)
    throw ApiError{cudaErrorIllegalState, "the stream is being captured already", "End that capture first."};
  if (graph == 0) capture.graph = Graphs::of(runtime).create();
  Captures::of(runtime).streams[stream] = {std::make_shared<Capture>(capture), std::move(nodes)};
}

void begin_capture(Runtime& runtime, StreamHandle stream, unsigned mode) {
  begin_capture_in(runtime, stream, 0, {}, mode);
}

void begin_capture_to_graph(Runtime& runtime, StreamHandle stream, Word graph, Word dependencies,
                            Word /*edge_data*/, std::size_t count, unsigned mode) {
  begin_capture_in(runtime, stream, graph, Graphs::of(runtime).read_nodes(graph, dependencies, count), mode);
}

// The last node of a stream for which the origin has not waited, or 0.
Word find_unjoined(Runtime& runtime, const CapturePoint& origin) {
  std::set<Word> joined;
  for (std::vector<Word> next = origin.nodes; !next.empty();) {
    const Word node = next.back();
    next.pop_back();
    if (joined.insert(node).second)
      std::ranges::copy(Graphs::of(runtime).node(node).dependencies, std::back_inserter(next));
  }
  for (const auto& [stream, point] : Captures::of(runtime).streams) {
    for (const Word node : point.nodes) {
      if (point.capture == origin.capture && !joined.contains(node)) return node;
    }
  }
  return 0;
}

std::optional<ApiError> fault_of_capture(Runtime& runtime, const CapturePoint& origin) {
  const Capture& capture = *origin.capture;
  if (capture.invalidated)
    return ApiError{cudaErrorStreamCaptureInvalidated, "an earlier error has invalidated the capture"};
  if (capture.mode != cudaStreamCaptureModeRelaxed && capture.thread != runtime.call.thread)
    return ApiError{cudaErrorStreamCaptureWrongThread, "another thread has begun the capture"};
  const Word unjoined = find_unjoined(runtime, origin);
  if (unjoined == 0) return std::nullopt;
  const Operation& operation = Graphs::of(runtime).node(unjoined).action.operation;
  return ApiError{
      cudaErrorStreamCaptureUnjoined,
      fmt::format("the stream has not waited for the work that another has captured at {}",
                  runtime.device.locations.text(operation.issued_at)),
      "Join every stream that you fork: record an event in it, and cudaStreamWaitEvent on that in "
      "the stream that began the capture."};
}

void end_capture(Runtime& runtime, StreamHandle handle, HostPointer<Word> result) {
  const unsigned stream = runtime.stream(handle).number;
  auto& captured = Captures::of(runtime).streams;
  const auto found = captured.find(stream);
  if (found == captured.end())
    throw ApiError{cudaErrorIllegalState, "the stream is not being captured",
                   "Call cudaStreamBeginCapture first."};
  const std::shared_ptr<Capture> capture = found->second.capture;
  if (capture->origin != stream) {
    capture->invalidated = true;
    throw ApiError{cudaErrorStreamCaptureUnmatched, "the capture has begun in another stream",
                   "End it in the stream in which it began."};
  }
  const std::optional<ApiError> fault = fault_of_capture(runtime, found->second);
  capture->ended = true;
  std::erase_if(captured, [&](const auto& entry) { return entry.second.capture == capture; });
  if (result.address != 0) runtime.host.put(result, fault ? 0 : capture->graph);
  if (!fault) return;
  if (capture->owns_graph) Graphs::of(runtime).destroy(capture->graph);
  throw ApiError(*fault);
}

void get_capture_info(Runtime& runtime, StreamHandle stream, HostPointer<cudaStreamCaptureStatus> status,
                      HostPointer<Word> id, HostPointer<Word> graph, HostPointer<Word> dependencies,
                      HostPointer<Word> edge_data, HostPointer<Word> count) {
  const CapturePoint* point = capture_point_of(runtime, runtime.stream(stream).number, false);
  if (point == nullptr) return runtime.host.put(status, cudaStreamCaptureStatusNone);
  if (point->capture->invalidated) return runtime.host.put(status, cudaStreamCaptureStatusInvalidated);
  runtime.host.put(status, cudaStreamCaptureStatusActive);
  for (const HostPointer<Word> result : {id, graph}) {
    if (result.address != 0) runtime.host.put(result, point->capture->graph);
  }
  if (count.address != 0) runtime.host.put(count, point->nodes.size());
  if (dependencies.address == 0) return;
  // The data of an ordinary edge is one word of zeros.
  std::vector<Word> words = point->nodes;
  words.resize(2 * point->nodes.size());
  Region& list = Graphs::of(runtime).lend(runtime.stream(stream).number, words.size() * sizeof(Word));
  write_region(list, 0, std::as_bytes(std::span(words)));
  runtime.host.put(dependencies, list.base);
  if (edge_data.address != 0) runtime.host.put(edge_data, list.base + point->nodes.size() * sizeof(Word));
}

void get_capture_status(Runtime& runtime, StreamHandle stream, HostPointer<cudaStreamCaptureStatus> status) {
  get_capture_info(runtime, stream, status, {}, {}, {}, {}, {});
}

void update_capture_dependencies(Runtime& runtime, StreamHandle stream, Word dependencies, Word /*edge_data*/,
                                 std::size_t count, unsigned flags) {
  require(flags <= cudaStreamSetCaptureDependencies, "the flags are not valid");
  CapturePoint* point = capture_point_of(runtime, runtime.stream(stream).number, false);
  if (point == nullptr) throw ApiError{cudaErrorIllegalState, "the stream is not being captured"};
  const std::vector<Word> nodes = Graphs::of(runtime).read_nodes(point->capture->graph, dependencies, count);
  if (flags == cudaStreamSetCaptureDependencies) point->nodes.clear();
  point->join(nodes);
}

void exchange_capture_mode(Runtime& runtime, HostPointer<unsigned> mode) {
  const cudaStreamCaptureMode wanted = capture_mode_of(runtime.host.get(mode));
  runtime.host.put(mode, std::exchange(Captures::of(runtime).thread_modes[runtime.call.thread], wanted));
}

}  // namespace

std::span<const RuntimeCall> capture_calls() {
  static constexpr auto table = std::to_array<RuntimeCall>({
    {"cudaStreamBeginCapture", serve<begin_capture>},
        {"cudaStreamBeginCaptureToGraph", serve<begin_capture_to_graph>},
        {"cudaStreamEndCapture", serve<end_capture>}, {"cudaStreamIsCapturing", serve<get_capture_status>},
        {"cudaThreadExchangeStreamCaptureMode", serve<exchange_capture_mode>},
        WARPGRADE_EDGE_CALL("cudaStreamUpdateCaptureDependencies", update_capture_dependencies, 2),
#if CUDART_VERSION >= 13000
        {"cudaStreamGetCaptureInfo", serve<get_capture_info>},
#else
        {"cudaStreamGetCaptureInfo_v2", serve_without_edge_data<get_capture_info, 5>},
        {"cudaStreamGetCaptureInfo_v3", serve<get_capture_info>},
#endif
  });
  return table;
}

}  // namespace warpgrade::sim
