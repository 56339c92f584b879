// The happens-before order of a run's operations, and the records that accesses leave in memory.
// One logical clock ticks at every synchronisation and whenever another block starts to run. A record's time
// therefore also identifies its operation and its block, which is what lets a record fit in 8 bytes.
#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "evidence/trace.hpp"
#include "simulator/machine/lanes.hpp"
#include "simulator/machine/locations.hpp"

namespace warpgrade::sim {

using Time = std::uint32_t;

enum class Strength : std::uint8_t {
  plain,
  marked_volatile,
  atomic,
  // A load that is meant to meet other threads' writes: it polls a flag, or takes a first guess for an
  // atomic.
  polling,
};

// One thread's access to some bytes of one word. Time 0 means that there was none.
struct AccessRecord {
  // From the lowest: thread (10), strength (2), bytes of the word (4), location (15), wrote (1) and time
  // (32). The thread is lowest so that the records of neighbouring lanes are consecutive numbers.
  std::uint64_t bits = 0;

  static constexpr AccessRecord of(Time time, LocationId location, Strength strength, bool writes) {
    return {std::uint64_t{time} << 32 | std::uint64_t{writes} << 31 | std::uint64_t{location} << 16 |
            static_cast<std::uint64_t>(strength) << 10};
  }
  constexpr AccessRecord with(unsigned thread, unsigned bytes) const { return {bits | bytes << 12 | thread}; }

  constexpr Time time() const { return static_cast<Time>(bits >> 32); }
  constexpr LocationId location() const { return (bits >> 16) & last_location; }
  constexpr bool wrote() const { return ((bits >> 31) & 1) != 0; }
  constexpr unsigned bytes() const { return (bits >> 12) & 0xF; }
  constexpr Strength strength() const { return static_cast<Strength>((bits >> 10) & 3); }
  constexpr unsigned thread() const { return bits & 0x3FF; }
};

// For each stream, how many of its operations come before.
class VectorClock {
 public:
  std::uint32_t operator[](unsigned stream) const { return stream < counts_.size() ? counts_[stream] : 0; }
  std::size_t size() const { return counts_.size(); }

  void raise(unsigned stream, std::uint32_t count) {
    if (stream >= counts_.size()) counts_.resize(stream + 1);
    counts_[stream] = std::max(counts_[stream], count);
  }
  void join(const VectorClock& other) {
    for (unsigned stream = 0; stream < other.size(); ++stream) raise(stream, other[stream]);
  }

 private:
  std::vector<std::uint32_t> counts_;
};

inline constexpr std::string_view in_a_graph = "a graph";

// A kernel, copy or other piece of work in a stream.
struct Operation {
  std::string_view name;  // of the kernel, or of the runtime's function
  unsigned stream = 0;
  std::uint32_t number = 0;  // in its stream, from 1
  LocationId issued_at = unknown_location;
  Time started = 0;
  Dim3 grid;
  Dim3 block;
  OperationKind kind = OperationKind::memset;  // also for work that takes no time, such as a free
  std::uint64_t bytes = 0;                     // that it copies or sets
  bool signals_host = false;                   // it fences or stores in a way that the host may poll for
  unsigned device = 0;
  // Where it runs, such as "a graph", if that is not a stream that the program has made.
  std::string_view runs_in;
  const Operation* parent = nullptr;  // the kernel that has issued it, if the host has not

  bool is_kernel() const { return kind == OperationKind::launch; }
  bool precedes(const VectorClock& clock) const { return number <= clock[stream]; }
};

// "kernel 'scale'" or "cudaMemcpyAsync".
std::string operation_text(const Operation& operation);
// "stream 2", or "the default stream".
std::string stream_text(unsigned stream);
// "kernel 'scale' in stream 2".
std::string operation_and_stream_text(const Operation& operation);
// "7" or "(7,2)", with as many coordinates as the shape has.
std::string thread_text(const Dim3& shape, std::uint64_t number);
void set_thread(Finding& finding, const Operation& kernel, std::uint64_t block, unsigned thread);

class History {
 public:
  // A stretch of time in which one block of one operation ran.
  struct Slice {
    const Operation* operation = nullptr;
    std::uint64_t block = 0;
  };

  Time now() const { return now_; }
  Time tick() { return ++now_; }

  // Appends an operation to its stream and numbers it.
  Operation& add(Operation operation);
  std::uint32_t issued(unsigned stream) const {
    return stream < streams_.size() ? streams_[stream].size() : 0;
  }

  // Returns the slice's start.
  Time begin_slice(Operation& operation, std::uint64_t block);
  Slice slice_at(Time time) const;

  // Every access older than this belongs to an operation that precedes the clock.
  Time horizon(const VectorClock& clock) const;

 private:
  // The slices of consecutive blocks that start at even intervals, as nearly all do.
  struct Series {
    Time start = 0;
    Time interval = 1;
    Time count = 1;
    Slice first;
  };

  Time now_ = 1;
  std::size_t operations_ = 0;
  std::deque<std::deque<Operation>> streams_;
  std::deque<Series> series_;
};

}  // namespace warpgrade::sim
