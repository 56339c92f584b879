// The runtime's functions. A call is a C++ function of the Runtime and its own arguments, plus a line in its
// file's table. It fails by throwing ApiError. Any function of the toolkit that is in no table is
// `unsupported`.
#pragma once

#include <tuple>

#include "simulator/runtime/runtime.hpp"

namespace warpgrade::sim {

struct RuntimeCall {
  std::string_view name;
  Word (*serve)(Runtime& runtime, const Request& request);
  bool works_after_fault = false;  // most calls return a kernel's error from then on
};

std::span<const RuntimeCall> device_calls();
std::span<const RuntimeCall> property_calls();
std::span<const RuntimeCall> allocation_calls();
std::span<const RuntimeCall> copy_calls();
std::span<const RuntimeCall> stream_calls();
std::span<const RuntimeCall> capture_calls();
std::span<const RuntimeCall> graph_structure_calls();
std::span<const RuntimeCall> graph_node_calls();
std::span<const RuntimeCall> graph_executable_calls();
std::span<const RuntimeCall> peer_calls();
std::span<const RuntimeCall> stream_attribute_calls();
std::span<const RuntimeCall> module_calls();
std::span<const RuntimeCall> launch_calls();
std::span<const RuntimeCall> texture_calls();

const std::map<std::string_view, const RuntimeCall*>& calls_by_name();

// Takes typed arguments off a request's words.
class ArgumentReader {
 public:
  explicit ArgumentReader(const Request& request, std::size_t first = 0)
      : next_(request.words.data() + first) {}

  template <typename T>
  T take() {
    const Word word = *next_++;
    if constexpr (std::is_same_v<T, Dim3>) {
      return {static_cast<unsigned>(word), static_cast<unsigned>(word >> 32),
              static_cast<unsigned>(*next_++)};
    } else if constexpr (std::is_class_v<T>) {
      return {word};
    } else {
      return static_cast<T>(word);
    }
  }

 private:
  const Word* next_;
};

template <auto function>
Word serve(Runtime& runtime, const Request& request) {
  return [&]<typename R, typename... A>(R (*)(Runtime&, A...)) -> Word {
    [[maybe_unused]] ArgumentReader reader(request);
    const std::tuple<Runtime&, A...> arguments{runtime, reader.take<A>()...};
    if constexpr (std::is_void_v<R>) {
      std::apply(function, arguments);
      return cudaSuccess;
    } else {
      return std::apply(function, arguments);
    }
  }(function);
}

// For hints and settings that change no result.
inline void accept_call(Runtime& /*runtime*/) {}

// Fails with cudaErrorInvalidValue unless the condition holds.
inline void require(bool condition, const char* otherwise) {
  if (!condition) throw ApiError{cudaErrorInvalidValue, otherwise};
}

void require_device(Runtime& runtime, int device);
int device_attribute(const Runtime& runtime, int attribute);
std::size_t device_limit(Runtime& runtime, int limit);
EventRecord& event_at(Runtime& runtime, Word handle);
Kernel make_kernel(const Runtime& runtime, Function& function);
Kernel& kernel_at(Runtime& runtime, Word stub);
// The device's copy of a __device__ or __constant__ variable.
Region& variable_at(Runtime& runtime, Word symbol);
ArrayRecord& array_at(Runtime& runtime, Word handle);
// How many blocks of a kernel fit on one multiprocessor.
unsigned resident_blocks(const Runtime& runtime, const Kernel& kernel, unsigned threads,
                         std::size_t dynamic_shared_bytes);
unsigned most_threads(const Kernel& kernel);
std::size_t most_shared_bytes(const Runtime& runtime);

}  // namespace warpgrade::sim
