// The entry's arguments in the GPU driver's process, and their way from and to the data file.
#pragma once

#include <vector>

#include "protocol/job.hpp"
#include "system/mapping.hpp"

namespace warpgrade::gpu {

// The methods throw the cudaError_t of a call that fails. The memory is released only by the next `allocate`.
class Buffers {
 public:
  void allocate(EntryCall call, int data_file);
  // With the inputs, and garbage everywhere else.
  void fill();
  // The outputs. Throws cudaErrorInvalidValue if the entry has freed a buffer.
  void collect();

  std::span<std::uint64_t> values() { return values_; }

 private:
  void* pointer(std::size_t index) const { return reinterpret_cast<void*>(values_[index]); }
  void release();
  void pin_data();
  void take_back(std::size_t index) const;

  EntryCall call_;
  Mapping data_;
  bool data_is_pinned_ = false;
  std::vector<std::uint64_t> values_;
  std::vector<std::vector<std::byte>> pageable_;
};

}  // namespace warpgrade::gpu
