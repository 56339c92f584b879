// An array of zeros that takes memory only where it is touched.
#pragma once

#include <cstddef>
#include <memory>

namespace warpgrade::sim {

// Throws std::bad_alloc.
void* allocate_zeros(std::size_t bytes);

struct FreeZeros {
  std::size_t bytes;

  void operator()(void* memory) const;
};

template <typename T>
class Zeroed {
 public:
  Zeroed() = default;
  // There is room for one more, so that none is empty.
  explicit Zeroed(std::size_t count)
      : values_(static_cast<T*>(allocate_zeros((count + 1) * sizeof(T))), {(count + 1) * sizeof(T)}) {}

  T* get() const { return values_.get(); }

 private:
  std::unique_ptr<T, FreeZeros> values_;
};

}  // namespace warpgrade::sim
