// Streams, and the order that they, events and the host's waits put on work.
// Work runs as soon as it is issued, unless it waits for a kernel that is spinning. Which order happened to
// run decides nothing: races and missing waits are judged on the clocks.
#pragma once

#include <functional>
#include <list>
#include <optional>

#include "simulator/runtime/timeline.hpp"

namespace warpgrade::sim {

inline constexpr unsigned default_stream = 0;

// A point in a stream, as an event records it.
struct StreamPoint {
  VectorClock clock;
  double host_time = 0;
};

struct Work {
  Operation* operation = nullptr;
  StreamPoint after;  // its clock includes the work itself
  Engine engine = Engine::compute;
  bool needs_host = false;  // can run only while the program is in a call
  // Returns its duration, or nothing if it has to go on later.
  std::function<std::optional<double>(Work&)> run;
};

class Queue {
 public:
  explicit Queue(History& history) : history_(history) { default_stream_of(0); }

  // A blocking stream takes turns with its device's default one.
  unsigned add_stream(bool blocking, unsigned device = 0);
  unsigned default_stream_of(unsigned device);
  bool is_default(unsigned stream) const { return default_streams_[streams_[stream].device] == stream; }
  bool is_blocking(unsigned stream) const { return streams_[stream].blocking; }
  unsigned device_of(unsigned stream) const { return streams_[stream].device; }
  // A stream in which work would wait for nothing but the clock: the preferred one, or else one that the
  // program does not know.
  unsigned stream_free_at(const VectorClock& clock, unsigned preferred);

  // What the next operation in the stream would come after.
  StreamPoint end_of(unsigned stream);
  StreamPoint after_everything() const;
  StreamPoint after_device(unsigned device) const;
  void wait_in_stream(unsigned stream, const StreamPoint& point);

  // Returns the clock that includes it.
  VectorClock issue(const Operation& operation, Work work);
  // Runs whatever can run.
  void advance(bool host_listens);
  bool is_idle() const { return pending_.empty(); }
  bool is_done(const VectorClock& clock) const;

  // The host waits until the work has run, and from then on comes after it.
  void join_host(const VectorClock& clock);
  // The host loses the time, but may not rely on the work being done.
  void delay_host(const VectorClock& clock) { host_.host_time = time_of({clock, host_.host_time}); }
  const VectorClock& host_clock() const { return host_.clock; }
  // Host code may touch what this work used, but work issued later does not come after it.
  void inform_host(const VectorClock& clock) { informed_.join(clock); }
  const VectorClock& informed_clock() const { return informed_; }

  // When the work before the point ends, in microseconds. It must be done.
  double time_of(const StreamPoint& point) const;
  Timeline& timeline() { return timeline_; }

 private:
  struct Stream {
    bool blocking = true;
    unsigned device = 0;
    VectorClock clock;
    std::vector<double> end_times;  // of the operations that have run
  };

  bool can_start(const Work& work) const;

  History& history_;
  std::deque<Stream> streams_;
  std::vector<unsigned> default_streams_;  // by device
  std::vector<unsigned> hidden_streams_;
  std::list<Work> pending_;
  bool advancing_ = false;
  StreamPoint host_;
  VectorClock informed_;
  Timeline timeline_;
};

}  // namespace warpgrade::sim
