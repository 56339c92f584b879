// Stream capture: work for a captured stream becomes a node of a graph, and most waiting is an error.
// The checks here throw ApiError as a GPU does, and then also invalidate the capture that they concern.
#pragma once

#include "simulator/runtime/graphs/graph.hpp"

namespace warpgrade::sim {

struct Capture {
  Word graph = 0;
  unsigned origin = 0;  // the stream in which it began
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  Word thread = 0;
  LocationId began_at = unknown_location;
  bool owns_graph = true;
  bool invalidated = false;
  bool ended = false;
};

// A point in a capture, at which a stream is or an event was recorded.
struct CapturePoint {
  std::shared_ptr<Capture> capture;
  std::vector<Word> nodes;  // that the next one depends on

  void join(const std::vector<Word>& others);
};

// They live in the device's `state`.
struct Captures {
  static Captures& of(Runtime& runtime) { return runtime.device.state.get<Captures>(); }

  std::map<unsigned, CapturePoint> streams;  // those that are being captured
  std::map<Word, CapturePoint> events;       // those that were last recorded in a capture
  std::map<Word, cudaStreamCaptureMode> thread_modes;
  std::optional<NodeAction>* sink = nullptr;  // if set, it gets the work of any stream
};

// Whether the operation's work is kept for later, and does not run now.
bool is_recorded(Runtime& runtime, const Operation& operation);
// Only for an operation that is_recorded().
void record_work(Runtime& runtime, const Operation& operation, Work work, cudaGraphNodeType type,
                 NodeParameters parameters);
// The work that a call of that name would put in a stream, with these words as its arguments.
std::optional<NodeAction> work_of_call(Runtime& runtime, std::string_view name,
                                       std::initializer_list<Word> words);
// The same for any code that issues one piece of work.
std::optional<NodeAction> work_issued_by(Runtime& runtime, const std::function<void()>& issue);

// Null unless the stream is being captured. Fails for a default stream that would wait for such a stream.
CapturePoint* capture_point_of(Runtime& runtime, unsigned stream, bool invalidates = true);
void invalidate_capture_of(Runtime& runtime, unsigned stream);

// These return whether the call is part of a capture, and so has been dealt with.
bool capture_event_record(Runtime& runtime, Word event, unsigned stream, bool external);
bool capture_event_wait(Runtime& runtime, Word event, unsigned stream, bool external);

void require_uncaptured_stream(Runtime& runtime, unsigned stream);
void require_uncaptured_event(Runtime& runtime, Word event, bool invalidates = true);
// For a call that is forbidden during a capture in any stream, unless that is relaxed.
void require_no_strict_capture(Runtime& runtime);
// Applies the rules that depend on nothing but the current call's name.
void check_call_against_captures(Runtime& runtime);

}  // namespace warpgrade::sim
