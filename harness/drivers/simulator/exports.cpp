// The functions of the runtime and the libraries, as the student's module sees them.
// Nearly all take integers, pointers and small structs of integers, which both supported ABIs pass as a flat
// list of words. So one body serves them all, and the simulator alone knows what a call means, or that it is
// unsupported.
#include <bit>
#include <cstdlib>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "drivers/simulator/connection.hpp"

namespace warpgrade::cudart {

// Each ABI passes structs this large in a way of its own, so the calls that take them are written out.
struct Extent {
  Word width, height, depth;
};
struct PitchedPointer {
  Word address, pitch, width, height;
};

namespace {

// <<<...>>> pushes its configuration, and the kernel's stub pops it and launches.
struct Configuration {
  std::array<unsigned, 3> grid;
  std::array<unsigned, 3> block;
  std::size_t shared_bytes;
  void* stream;
  CallStack stack;
};

thread_local std::array<Configuration, 16> configurations;
thread_local std::size_t configuration_count = 0;
// Only at the push does the stack show the line of the launch.
thread_local std::optional<CallStack> launch_stack;

// The real runtime registers its exit handler at the program's first call, which decides what runs after it.
void arrange_shutdown() {
  [[maybe_unused]] static const int registered = std::atexit([] { forward(shutdown_request, {}, {}); });
}

Word forward_call(std::string_view name, const std::array<Word, most_call_words>& words) {
  if (!name.starts_with("__cudaRegister")) arrange_shutdown();
  const std::optional<CallStack> known = std::exchange(launch_stack, std::nullopt);
  return forward(name, words, known ? *known : capture_stack());
}

const char* error_text(std::string_view name, int error) {
  using Text = std::array<char, 256>;
  static auto* const texts = new std::map<std::pair<std::string_view, int>, Text>;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  Text& text = (*texts)[{name, error}];
  forward_call(name, {static_cast<Word>(error), reinterpret_cast<Word>(text.data()), text.size()});
  return text.data();
}

Word forward_memset_3d(std::string_view name, const PitchedPointer& to, Word value, const Extent& extent,
                       Word stream = 0) {
  return forward_call(
      name, {reinterpret_cast<Word>(&to), value, extent.width, extent.height, extent.depth, stream});
}

Word forward_distribution(std::string_view name, Word generator, Word output, Word count, double first,
                          double second = 0) {
  return forward_call(name,
                      {generator, output, count, std::bit_cast<Word>(first), std::bit_cast<Word>(second)});
}

}  // namespace

struct ChannelFormat {
  int x, y, z, w, kind;
};

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

#define RUNTIME_FUNCTION(name)                                                                        \
  Word name(Word w0, Word w1, Word w2, Word w3, Word w4, Word w5, Word w6, Word w7, Word w8, Word w9, \
            Word w10, Word w11) {                                                                     \
    return forward_call(#name, {w0, w1, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11});                   \
  }
#include "drivers/simulator/runtime_functions.inc"
#undef RUNTIME_FUNCTION

#define LIBRARY_FUNCTION(name)                                                                        \
  Word name(Word w0, Word w1, Word w2, Word w3, Word w4, Word w5, Word w6, Word w7, Word w8, Word w9, \
            Word w10, Word w11, Word w12, Word w13, Word w14, Word w15, Word w16, Word w17, Word w18, \
            Word w19, Word w20, Word w21, Word w22) {                                                 \
    return forward_call(#name, {w0,  w1,  w2,  w3,  w4,  w5,  w6,  w7,  w8,  w9,  w10, w11,           \
                                w12, w13, w14, w15, w16, w17, w18, w19, w20, w21, w22});              \
  }
#define WRITTEN_OUT(name)
#include "protocol/library_functions.inc"
#undef WRITTEN_OUT
#undef LIBRARY_FUNCTION

const char* cublasGetStatusName(int status) {
  return error_text("cublasGetStatusName", status);
}
const char* cublasGetStatusString(int status) {
  return error_text("cublasGetStatusString", status);
}

Word curandGenerateNormal(Word generator, Word output, Word count, float mean, float deviation) {
  return forward_distribution(__func__, generator, output, count, mean, deviation);
}
Word curandGenerateNormalDouble(Word generator, Word output, Word count, double mean, double deviation) {
  return forward_distribution(__func__, generator, output, count, mean, deviation);
}
Word curandGenerateLogNormal(Word generator, Word output, Word count, float mean, float deviation) {
  return forward_distribution(__func__, generator, output, count, mean, deviation);
}
Word curandGenerateLogNormalDouble(Word generator, Word output, Word count, double mean, double deviation) {
  return forward_distribution(__func__, generator, output, count, mean, deviation);
}
Word curandGeneratePoisson(Word generator, Word output, Word count, double mean) {
  return forward_distribution(__func__, generator, output, count, mean);
}

unsigned __cudaPushCallConfiguration(std::array<unsigned, 3> grid, std::array<unsigned, 3> block,
                                     std::size_t shared_bytes, void* stream) {
  if (configuration_count == configurations.size()) return 1;
  configurations[configuration_count++] = {grid, block, shared_bytes, stream, capture_stack()};
  return 0;
}

int __cudaPopCallConfiguration(std::array<unsigned, 3>* grid, std::array<unsigned, 3>* block,
                               std::size_t* shared_bytes, void** stream) {
  constexpr int missing_configuration = 52;
  if (configuration_count == 0) return missing_configuration;
  const Configuration& top = configurations[--configuration_count];
  *grid = top.grid;
  *block = top.block;
  *shared_bytes = top.shared_bytes;
  *stream = top.stream;
  launch_stack = top.stack;
  return 0;
}

Word cudaMalloc3D(Word result, Extent extent) {
  return forward_call(__func__, {result, extent.width, extent.height, extent.depth});
}

Word cudaMalloc3DArray(Word result, Word format, Extent extent, Word flags) {
  return forward_call(__func__, {result, format, extent.width, extent.height, extent.depth, flags});
}

Word cudaMemset3D(PitchedPointer to, Word value, Extent extent) {
  return forward_memset_3d(__func__, to, value, extent);
}
Word cudaMemset3D_ptds(PitchedPointer to, Word value, Extent extent) {
  return forward_memset_3d(__func__, to, value, extent);
}
Word cudaMemset3DAsync(PitchedPointer to, Word value, Extent extent, Word stream) {
  return forward_memset_3d(__func__, to, value, extent, stream);
}
Word cudaMemset3DAsync_ptsz(PitchedPointer to, Word value, Extent extent, Word stream) {
  return forward_memset_3d(__func__, to, value, extent, stream);
}

const char* cudaGetErrorString(int error) {
  return error_text("cudaGetErrorString", error);
}

const char* cudaGetErrorName(int error) {
  return error_text("cudaGetErrorName", error);
}

ChannelFormat cudaCreateChannelDesc(int x, int y, int z, int w, int kind) {
  return {x, y, z, w, kind};
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace warpgrade::cudart
