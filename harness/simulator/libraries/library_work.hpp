// What a library does on the device: one operation in a stream. It reaches memory only through loads and
// stores that are checked as a kernel's are, and undefined values travel through it element by element.
#pragma once

#include "simulator/libraries/values.hpp"
#include "simulator/machine/transfer.hpp"
#include "simulator/runtime/runtime.hpp"
#include "simulator/sampling/sampling.hpp"

namespace warpgrade::sim {

// An array in device memory, as a call's arguments describe it.
struct DeviceArray {
  struct Axis {
    std::int64_t count = 1;
    std::int64_t stride = 1;  // in elements
  };

  std::string_view name;  // of the parameter
  Word address = 0;       // of its first element
  ElementType type;
  std::array<Axis, 3> axes;  // the first one runs fastest among the values
  std::string shape;         // in the caller's terms: "2 by 3 with lda = 2"
  std::string_view hint;     // for when it does not fit

  DeviceArray moved_by(std::int64_t elements) const;
};

class LibraryWork {
 public:
  LibraryWork(Runtime& runtime, const Work& work, bool awaited);

  // Elements outside the allocation read as zero and are not written, so that one fault gives one finding.
  Values load(const DeviceArray& array);
  void store(const DeviceArray& array, const Values& values);
  void store_bytes(const DeviceArray& array, std::span<const std::byte> bytes, const Taints& taints = {});
  // Values for an array that is about to be overwritten.
  Values zeros_for(const DeviceArray& array);
  // An element of an array of pointers.
  Word load_pointer(std::string_view name, Word address, std::size_t index);
  // For work that the host awaits.
  void store_on_host(Word address, ElementType type, const Values& values);

  // Call it before the arithmetic, which counts against the instruction budget.
  void charge(double multiply_adds);
  // Records the work, and returns its duration.
  double finish(Work& work, bool computes, const std::optional<LibraryCall>& size);

 private:
  // Elements that lie next to each other, inside the allocation.
  struct Run {
    std::size_t offset;  // in the region
    std::size_t first;   // among the values
    std::size_t count;
  };

  std::vector<std::byte> load_bytes(const DeviceArray& array, Taints& taints);
  Region& resolve(const DeviceArray& array, bool writes);
  void report_bad_array(FindingKind kind, const std::string& message, std::string_view hint,
                        const Region* region);
  static void for_each_run(const DeviceArray& array, const Region& region,
                           const std::function<void(Run)>& visit);
  void trace_undefined(const Region& region, Run run, unsigned element_bytes, Taints& taints);
  void use_undefined(OriginId origin, Use use);

  Runtime& runtime_;
  Device& device_;
  const Operation& operation_;
  Transfer transfer_;
  bool has_reported_ = false;
  std::set<Storage> sources_;
  std::set<Storage> targets_;
  Counters counters_;
  double multiply_adds_ = 0;
  double charged_for_moves_ = 0;  // of those
  double instructions_ = 0;
};

struct LibraryJob {
  StreamHandle stream;
  bool awaited = false;  // it returns a result to the host
  bool computes = true;  // and does not only copy
  // It holds copies of the call's arguments, since a graph may run it again.
  std::function<void(LibraryWork&)> body;
  std::optional<LibraryCall> size;  // if it is known beforehand, an estimate need not do a large one
};

void issue_library_job(Runtime& runtime, LibraryJob job);

}  // namespace warpgrade::sim
