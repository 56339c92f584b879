// A run's operations, and the happens-before order between them.
#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "evidence/trace.hpp"
#include "simulator/machine/lanes.hpp"
#include "simulator/machine/locations.hpp"

namespace warpgrade::sim {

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
  std::uint32_t serial = 0;  // in the whole run, from 1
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
  // Appends an operation to its stream and numbers it.
  Operation& add(Operation operation);
  std::uint32_t issued(unsigned stream) const {
    return stream < streams_.size() ? streams_[stream].size() : 0;
  }

 private:
  std::size_t operations_ = 0;
  std::deque<std::deque<Operation>> streams_;
};

}  // namespace warpgrade::sim
