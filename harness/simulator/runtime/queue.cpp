#include "simulator/runtime/queue.hpp"

#include <algorithm>
#include <utility>

#include "simulator/machine/limits.hpp"

namespace warpgrade::sim {

unsigned Queue::add_stream(bool blocking, unsigned device) {
  default_stream_of(device);
  limits::streams.require(streams_.size());  // the default one is not counted
  streams_.push_back({blocking, device});
  return static_cast<unsigned>(streams_.size() - 1);
}

unsigned Queue::default_stream_of(unsigned device) {
  while (default_streams_.size() <= device) {
    streams_.push_back({true, static_cast<unsigned>(default_streams_.size())});
    default_streams_.push_back(static_cast<unsigned>(streams_.size() - 1));
  }
  return default_streams_[device];
}

unsigned Queue::stream_free_at(const VectorClock& clock, unsigned preferred) {
  const auto is_free = [&](unsigned stream) { return history_.issued(stream) <= clock[stream]; };
  if (is_free(preferred)) return preferred;
  for (const unsigned stream : hidden_streams_) {
    if (is_free(stream) && device_of(stream) == device_of(preferred)) return stream;
  }
  return hidden_streams_.emplace_back(add_stream(false, device_of(preferred)));
}

StreamPoint Queue::end_of(unsigned stream) {
  VectorClock& clock = streams_[stream].clock;
  clock.join(host_.clock);
  const unsigned device = device_of(stream);
  if (is_default(stream)) {
    for (const Stream& other : streams_) {
      if (other.blocking && other.device == device) clock.join(other.clock);
    }
  } else if (is_blocking(stream)) {
    clock.join(streams_[default_streams_[device]].clock);
  }
  return {clock, host_.host_time};
}

StreamPoint Queue::after_everything() const {
  StreamPoint all = host_;
  for (unsigned stream = 0; stream < streams_.size(); ++stream)
    all.clock.raise(stream, history_.issued(stream));
  return all;
}

StreamPoint Queue::after_device(unsigned device) const {
  if (default_streams_.size() == 1 && device == 0) return after_everything();
  StreamPoint all = host_;
  for (const Stream& stream : streams_) {
    if (stream.device == device) all.clock.join(stream.clock);
  }
  return all;
}

void Queue::wait_in_stream(unsigned stream, const StreamPoint& point) {
  streams_[stream].clock.join(point.clock);
}

VectorClock Queue::issue(const Operation& operation, Work work) {
  work.after = end_of(operation.stream);
  work.operation = &history_.add(operation);
  work.after.clock.raise(operation.stream, work.operation->number);
  VectorClock clock = streams_[operation.stream].clock = work.after.clock;
  pending_.push_back(std::move(work));
  advance(true);
  return clock;
}

bool Queue::can_start(const Work& work) const {
  for (unsigned stream = 0; stream < work.after.clock.size(); ++stream) {
    if (streams_[stream].end_times.size() + (stream == work.operation->stream ? 1 : 0) <
        work.after.clock[stream])
      return false;
  }
  return true;
}

void Queue::advance(bool host_listens) {
  if (std::exchange(advancing_, true)) return;
  for (auto work = pending_.begin(); work != pending_.end();) {
    const std::optional<double> duration =
        can_start(*work) && (host_listens || !work->needs_host) ? work->run(*work) : std::nullopt;
    if (!duration) {
      ++work;
      continue;
    }
    const double end = timeline_.place(*work->operation, work->engine, time_of(work->after), *duration);
    streams_[work->operation->stream].end_times.push_back(end);
    pending_.erase(work);
    work = pending_.begin();
  }
  advancing_ = false;
}

bool Queue::is_done(const VectorClock& clock) const {
  for (unsigned stream = 0; stream < clock.size(); ++stream) {
    if (streams_[stream].end_times.size() < clock[stream]) return false;
  }
  return true;
}

void Queue::join_host(const VectorClock& clock) {
  // A kernel that spins for ever ends the run through the instruction budget.
  while (!is_done(clock)) advance(true);
  host_.clock.join(clock);
  host_.host_time = time_of(host_);
  if (is_idle()) timeline_.forget_before(host_.host_time);
}

double Queue::time_of(const StreamPoint& point) const {
  double time = point.host_time;
  for (unsigned stream = 0; stream < point.clock.size(); ++stream) {
    const std::vector<double>& ends = streams_[stream].end_times;
    const std::size_t count = std::min<std::size_t>(point.clock[stream], ends.size());
    if (count > 0) time = std::max(time, ends[count - 1]);
  }
  return time;
}

}  // namespace warpgrade::sim
