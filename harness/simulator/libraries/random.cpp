// cuRAND's host API. The numbers come from the toolkit's own libcurand, whose generators for the host need no
// GPU and give the sequences of those for the device.
#include <dlfcn.h>

#include <bit>

#include <fmt/format.h>

#include "protocol/libraries.hpp"
#include "simulator/libraries/library_call.hpp"
#include "simulator/libraries/library_work.hpp"
#include "simulator/runtime/host_pointers.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

constexpr LibraryStatus random_not_initialized{101, "CURAND_STATUS_NOT_INITIALIZED"};
constexpr LibraryStatus random_launch_failure{201, "CURAND_STATUS_LAUNCH_FAILURE"};
constexpr LibraryTraits curand{"curand", random_launch_failure, {202, "CURAND_STATUS_PREEXISTING_FAILURE"}};

struct RandomGenerator {
  std::shared_ptr<void> on_host;  // work in a stream or a graph may outlast the handle
  bool fills_host_memory = false;
  StreamHandle stream;
};

struct RandomLibrary {
  void* loaded = nullptr;
  std::map<Word, RandomGenerator> generators;
};

template <typename... Parameters>
auto curand_function(Runtime& runtime, std::string_view name) {
  void*& library = runtime.device.state.get<RandomLibrary>().loaded;
  if (library == nullptr)
    library = dlopen((runtime.device.job.library_folder + "/" + random_library_file).c_str(), RTLD_LAZY);
  void* function = library == nullptr ? nullptr : dlsym(library, std::string(name).c_str());
  if (function == nullptr) {
    runtime.stop_unsupported(fmt::format(
        "{} here, because this machine's CUDA toolkit lacks {}; install its package libcurand-dev",
        runtime.call.name, random_library_file));
  }
  return reinterpret_cast<int (*)(Parameters...)>(function);
}

void check_curand(int status) {
  static const std::array<LibraryError, 4> errors = {{
      {{102, "CURAND_STATUS_ALLOCATION_FAILED"}, "there is no memory for it"},
      {{103, "CURAND_STATUS_TYPE_ERROR"}, "the generator's type does not exist, or does not suit this call"},
      {{104, "CURAND_STATUS_OUT_OF_RANGE"}, "an argument is out of range"},
      {{105, "CURAND_STATUS_LENGTH_NOT_MULTIPLE"},
       "the count is not a multiple of what the generator makes at a time",
       "Normal and log-normal numbers come in pairs, so round the count and the allocation up to an even "
       "number. A quasirandom generator needs a multiple of its dimensions."},
  }};
  if (status == 0) return;
  for (const LibraryError& error : errors) {
    if (error.status.code == status) throw LibraryError(error);
  }
  throw LibraryError{{status, "an error"}, fmt::format("its status is {}", status)};
}

RandomGenerator& generator_at(Runtime& runtime, Word handle) {
  auto& generators = runtime.device.state.get<RandomLibrary>().generators;
  const auto found = generators.find(handle);
  if (found == generators.end()) {
    throw LibraryError{random_not_initialized, "the generator was never created, or has been destroyed",
                       "Call curandCreateGenerator first, and curandDestroyGenerator after its last use."};
  }
  return found->second;
}

void create_generator(Runtime& runtime, HostPointer<Word> result, int type) {
  constexpr std::size_t most_generators = 256;
  auto& generators = runtime.device.state.get<RandomLibrary>().generators;
  if (generators.size() == most_generators)
    runtime.stop_unsupported(fmt::format("more than {} cuRAND generators at once", most_generators));
  void* created = nullptr;
  check_curand(curand_function<void**, int>(runtime, "curandCreateGeneratorHost")(&created, type));
  const Word handle = runtime.new_handle();
  generators[handle] = {{created, curand_function<void*>(runtime, "curandDestroyGenerator")},
                        runtime.call.name.ends_with("Host")};
  runtime.host.put(result, handle);
}

void destroy_generator(Runtime& runtime, Word handle) {
  const bool is_on_device = !generator_at(runtime, handle).fills_host_memory;
  runtime.device.state.get<RandomLibrary>().generators.erase(handle);
  if (is_on_device) wait_for_device(runtime);
}

void get_random_version(Runtime& runtime, HostPointer<int> result) {
  int version = 0;
  check_curand(curand_function<int*>(runtime, runtime.call.name)(&version));
  runtime.host.put(result, version);
}

void set_random_stream(Runtime& runtime, Word handle, StreamHandle stream) {
  generator_at(runtime, handle).stream = stream;
}

template <typename... Settings>
void configure_generator(Runtime& runtime, Word handle, Settings... settings) {
  void* generator = generator_at(runtime, handle).on_host.get();
  check_curand(curand_function<void*, Settings...>(runtime, runtime.call.name)(generator, settings...));
}

using Draw = std::function<int(void* generator, std::byte* output, std::size_t count)>;

void issue_generation(Runtime& runtime, Word handle, Word address, std::size_t count, std::size_t width,
                      const Draw& draw) {
  const RandomGenerator generator = generator_at(runtime, handle);
  // A count beyond all memory only needs its finding.
  const std::size_t made = count <= runtime.device.memory.capacity() / width ? count : 0;
  const auto numbers = std::make_shared<std::vector<std::byte>>(std::max<std::size_t>(made, 1) * width);
  check_curand(draw(generator.on_host.get(), numbers->data(), made));
  if (count == 0) return;
  if (generator.fills_host_memory) {
    if (made != count) runtime.stop_unsupported("so many random numbers in one call");
    require_host_memory(runtime, Host::not_null(address), "the output",
                        "Create the generator with curandCreateGenerator to fill device memory.");
    check_heap_range(runtime, address, numbers->size(), "writes");
    return runtime.host.write(address, *numbers);
  }
  const DeviceArray output{
      .name = "its output",
      .address = address,
      .type = {width == 4 ? ElementType::Part::int32 : ElementType::Part::int64},
      .axes = {{{static_cast<std::int64_t>(std::min<std::size_t>(count, INT64_MAX)), 1}}},
      .shape = count_of(count, "number"),
      .hint = "The count is of numbers, not of bytes. Check it against the allocation."};
  const auto body = [=](LibraryWork& work) {
    // Each further run of a graph continues the sequence.
    std::vector<std::byte> bytes = std::exchange(*numbers, {});
    if (bytes.empty()) {
      bytes.resize(std::max<std::size_t>(made, 1) * width);
      draw(generator.on_host.get(), bytes.data(), made);
    }
    work.store_bytes(output, bytes);
  };
  issue_library_job(runtime, {.stream = generator.stream, .body = body});
}

// The driver passes each of the distribution's parameters as the bits of a double.
template <std::size_t width, typename... Parameters>
void generate_numbers(Runtime& runtime, Word handle, Word address, std::size_t count,
                      std::conditional_t<true, Word, Parameters>... bits) {
  const auto function = curand_function<void*, void*, std::size_t, Parameters...>(runtime, runtime.call.name);
  issue_generation(
      runtime, handle, address, count, width, [=](void* generator, std::byte* output, std::size_t made) {
        return function(generator, output, made, static_cast<Parameters>(std::bit_cast<double>(bits))...);
      });
}

}  // namespace

std::span<const RuntimeCall> random_calls() {
  static constexpr auto table = std::to_array<RuntimeCall>({
      library_call<curand, create_generator>("curandCreateGenerator"),
      library_call<curand, create_generator>("curandCreateGeneratorHost"),
      library_call<curand, destroy_generator>("curandDestroyGenerator"),
      library_call<curand, get_random_version>("curandGetVersion"),
      library_call<curand, set_random_stream>("curandSetStream"),
      library_call<curand, &configure_generator<Word>>("curandSetPseudoRandomGeneratorSeed"),
      library_call<curand, &configure_generator<Word>>("curandSetGeneratorOffset"),
      library_call<curand, &configure_generator<unsigned>>("curandSetGeneratorOrdering"),
      library_call<curand, &configure_generator<unsigned>>("curandSetQuasiRandomGeneratorDimensions"),
      library_call<curand, &configure_generator<>>("curandGenerateSeeds"),
      library_call<curand, &generate_numbers<4>>("curandGenerate"),
      library_call<curand, &generate_numbers<8>>("curandGenerateLongLong"),
      library_call<curand, &generate_numbers<4>>("curandGenerateUniform"),
      library_call<curand, &generate_numbers<8>>("curandGenerateUniformDouble"),
      library_call<curand, &generate_numbers<4, float, float>>("curandGenerateNormal"),
      library_call<curand, &generate_numbers<8, double, double>>("curandGenerateNormalDouble"),
      library_call<curand, &generate_numbers<4, float, float>>("curandGenerateLogNormal"),
      library_call<curand, &generate_numbers<8, double, double>>("curandGenerateLogNormalDouble"),
      library_call<curand, &generate_numbers<4, double>>("curandGeneratePoisson"),
  });
  return table;
}

}  // namespace warpgrade::sim
