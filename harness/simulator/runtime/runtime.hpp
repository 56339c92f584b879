// The state of the simulated CUDA runtime, which the calls in calls/ work on.
#pragma once

#include "simulator/runtime/answer_source.hpp"
#include "simulator/runtime/host_guards.hpp"
#include "simulator/runtime/tracer.hpp"

namespace warpgrade::sim {

struct Kernel {
  Function* function = nullptr;
  KernelResources resources;
  std::size_t most_dynamic_shared_bytes = 0;
  std::string name;  // as the source has it
  std::set<LocationId> launched_at;
};

struct StreamRecord {
  unsigned number = default_stream;
  unsigned flags = 0;
  int priority = 0;
  LocationId destroyed_at = unknown_location;
  bool destroyed = false;
};

struct EventRecord {
  unsigned flags = 0;
  std::optional<StreamPoint> point;  // of the latest cudaEventRecord
  LocationId destroyed_at = unknown_location;
  bool destroyed = false;
  unsigned device = 0;
};

struct ArrayRecord {
  Region* region = nullptr;
  cudaChannelFormatDesc format{};
  std::size_t width = 0;   // in elements
  std::size_t height = 0;  // like the depth, 0 if the array lacks that dimension
  std::size_t depth = 0;   // or the layers, or the faces of cubes
  unsigned flags = 0;

  std::size_t element_bytes() const { return (format.x + format.y + format.z + format.w) / 8; }
  std::size_t row_bytes() const { return width * element_bytes(); }
  std::size_t rows() const { return std::max<std::size_t>(height, 1); }
  std::size_t slices() const { return std::max<std::size_t>(depth, 1); }
};

// A stream's handle, as an argument.
struct StreamHandle {
  Word value = 0;
};

// The call that is being served.
struct CurrentCall {
  std::string_view name;
  LocationId location = unknown_location;
  Word thread = 0;
  bool defaults_to_own_stream = false;  // stream 0 is the thread's own
};

struct Runtime {
  Runtime(const SimulatorJob& job, int socket, int mapped_file)
      : device(job, mapped_file), host(socket, device.memory) {}

  Device device;
  Host host;
  Queue queue{device.history};
  HostGuards guards{device, host, queue};
  AnswerWatch answer_watch;
  Tracer tracer{device};
  CurrentCall call;

  std::map<Word, Kernel> kernels;  // by the address of the host's stub
  std::map<Word, Word> variables;  // from the address of the host's shadow to the device's
  std::map<Word, StreamRecord> streams;
  std::map<unsigned, StreamRecord> default_streams;                      // by device
  std::map<std::pair<Word, unsigned>, StreamRecord> per_thread_streams;  // by thread and device
  std::map<Word, unsigned> current_devices;                              // by thread
  std::map<Word, EventRecord> events;
  std::map<Word, ArrayRecord> arrays;
  std::map<Word, const Argument*> pageable_arguments;  // the only pageable memory whose size is known
  std::map<cudaLimit, std::size_t> limits;
  unsigned device_flags = 0;
  cudaFuncCache cache_preference = cudaFuncCachePreferNone;
  std::size_t registered_ranges = 0;
  std::size_t code_bytes = 0;

  std::map<Word, cudaError_t> last_errors;  // by thread
  cudaError_t sticky_error = cudaSuccess;
  std::set<cudaError_t> errors_looked_at;

  // A value that no other stream, event, array or texture has had.
  Word new_handle() { return next_handle_ += 16; }
  unsigned current_device() const;
  // Each device has kernels and variables of its own. This is their key, for the current one.
  Word on_current_device(Word address) const { return on_device(address, current_device()); }
  static Word on_device(Word address, unsigned device) {
    return address ^ Word { device } << 56;
  }
  // Throws ApiError if there is no such stream.
  StreamRecord& stream(StreamHandle handle);
  // An operation of the current call.
  Operation operation_in(StreamHandle handle);
  // Issues the work and returns its clock. In a stream that is being captured, it becomes a node of the graph
  // instead, and the clock is empty; each launch of the graph then runs a copy of it.
  VectorClock submit(const Operation& operation, Work work);
  // The host waits. What kernels have printed arrives, and a kernel's fault is thrown as ApiError.
  void wait_for(const VectorClock& clock);
  void wait_for_all() { wait_for(queue.after_everything().clock); }
  void deliver_printed();

  // Creates memory for the current call, named after the variable that the source line assigns.
  Region& allocate(RegionKind kind, std::size_t size);
  void release(Region& region);

  // A finding at the current call.
  Finding finding(FindingKind kind, std::string message, std::string hint) const;
  void report(FindingKind kind, const std::string& message, const std::string& hint, Severity severity);
  [[noreturn]] void stop_unsupported(const std::string& what);

 private:
  Word next_handle_ = 0x5000'0000'0000;
};

}  // namespace warpgrade::sim
