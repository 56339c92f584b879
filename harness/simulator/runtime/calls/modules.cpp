// What nvcc's generated code calls to register kernels and variables, and questions about kernels.
#include <sys/mman.h>

#include <algorithm>

#include "simulator/fixes/forgiveness.hpp"
#include "simulator/machine/limits.hpp"
#include "simulator/profiler/profiler.hpp"
#include "simulator/ptx/fat_binary.hpp"
#include "simulator/runtime/calls/calls.hpp"
#include "simulator/runtime/children/device_runtime.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

struct FatBinaryWrapper {
  static constexpr std::uint32_t linked_version = 2;

  std::uint32_t magic;
  std::uint32_t version;
  Word fat_binary;
  // After a device link only these, the files that went into it, still hold PTX. A null pointer ends the
  // list.
  Word linked_files;
};

std::string read_fat_binary(Runtime& runtime, Word address) {
  const auto header = runtime.host.get(HostPointer<ptx::FatBinaryHeader>{address});
  limits::code_megabytes.require(header.body_bytes >> 20);
  runtime.code_bytes += header.header_bytes + header.body_bytes;
  limits::code_megabytes.require(runtime.code_bytes >> 20);
  std::string bytes(header.header_bytes + header.body_bytes, '\0');
  runtime.host.read(address, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

// Each device gets an image of its own, and so its own variables. The handle is the number of the first,
// counted from 1.
Word load_images(Runtime& runtime, std::string_view fat_binaries) {
  const std::vector<std::string_view> texts = ptx::extract_ptx(fat_binaries);
  for (const std::string_view text : texts) {
    if (contains(text, device_runtime_prefix)) enable_device_runtime(runtime);
  }
  const Word first = runtime.device.program.load(texts);
  for (unsigned device = 1; device < runtime.device.job.devices; ++device) runtime.device.program.load(texts);
  return first + 1;
}

Word register_fat_binary(Runtime& runtime, HostPointer<FatBinaryWrapper> pointer) {
  const FatBinaryWrapper wrapper = runtime.host.get(pointer);
  if (wrapper.version != FatBinaryWrapper::linked_version) {
    const std::string bytes = read_fat_binary(runtime, wrapper.fat_binary);
    if (keeps_machine_code(runtime.device)) keep_machine_code(runtime.device, bytes);
    return load_images(runtime, bytes);
  }
  if (keeps_machine_code(runtime.device))
    keep_machine_code(runtime.device, read_fat_binary(runtime, wrapper.fat_binary));
  constexpr Word most_files = 256;
  std::string bytes;
  for (Word index = 0; index < most_files; ++index) {
    const Word file = runtime.host.get(HostPointer<Word>{wrapper.linked_files + index * sizeof(Word)});
    if (file == 0) break;
    bytes += read_fat_binary(runtime, file);
  }
  return load_images(runtime, bytes);
}

void register_function(Runtime& runtime, Word image, Word stub, Word /*device_stub*/, Word name_address) {
  const std::string name = runtime.host.read_string(name_address);
  for (unsigned device = 0; device < runtime.device.job.devices; ++device) {
    const Symbol* symbol = runtime.device.program.find(image - 1 + device, name);
    Function* function = symbol != nullptr ? runtime.device.program.function_at(symbol->address) : nullptr;
    if (function != nullptr && function->syntax->kernel)
      runtime.kernels.try_emplace(Runtime::on_device(stub, device), make_kernel(runtime, *function));
  }
}

Region* named_variable(Runtime& runtime, Word image, Word name_address) {
  const Symbol* symbol = runtime.device.program.find(image - 1, runtime.host.read_string(name_address));
  return symbol != nullptr && symbol->is == Symbol::Is::variable ? runtime.device.memory.find(symbol->address)
                                                                 : nullptr;
}

void register_variable(Runtime& runtime, Word image, Word shadow, Word /*device_address*/, Word name) {
  for (unsigned device = 0; device < runtime.device.job.devices; ++device) {
    Region* region = named_variable(runtime, image + device, name);
    if (region == nullptr) continue;
    region->device = device;
    runtime.variables[Runtime::on_device(shadow, device)] = region->base;
  }
}

void register_managed_variable(Runtime& runtime, Word image, HostPointer<Word> pointer,
                               Word /*device_address*/, Word name) {
  const Region* region = named_variable(runtime, image, name);
  if (region == nullptr || !region->is_mapped()) return;
  if (runtime.device.job.devices > 1) runtime.stop_unsupported("__managed__ variables on several devices");
  runtime.variables[region->base] = region->base;
  runtime.host.protect(region->base, region->size, PROT_READ | PROT_WRITE);
  runtime.host.put(pointer, region->base);
}

Word initialise_module(Runtime& /*runtime*/) {
  return 1;
}

// A kernel's handle is the address of its stub.
void get_kernel(Runtime& runtime, HostPointer<Word> handle, Word stub) {
  runtime.host.put(handle, stub);
}

void get_function_attributes(Runtime& runtime, HostPointer<cudaFuncAttributes> result, Word stub) {
  const Kernel& kernel = kernel_at(runtime, stub);
  cudaFuncAttributes attributes{};
  attributes.sharedSizeBytes = kernel.resources.shared_bytes;
  attributes.localSizeBytes = kernel.resources.local_bytes;
  attributes.numRegs = static_cast<int>(kernel.resources.registers);
  attributes.maxThreadsPerBlock = static_cast<int>(most_threads(kernel));
  attributes.ptxVersion = attributes.binaryVersion = static_cast<int>(runtime.device.job.architecture);
  attributes.maxDynamicSharedSizeBytes = static_cast<int>(kernel.most_dynamic_shared_bytes);
  attributes.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  runtime.host.put(result, attributes);
}

void set_function_attribute(Runtime& runtime, Word stub, int attribute, int value) {
  Kernel& kernel = kernel_at(runtime, stub);
  if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout)
    return require(value >= -1 && value <= 100, "the carveout is a percentage");
  require(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize, "the attribute cannot be set");
  require(value >= 0 && value + kernel.resources.shared_bytes <= most_shared_bytes(runtime),
          "the device has not that much shared memory");
  kernel.most_dynamic_shared_bytes = value;
}

void configure_function(Runtime& runtime, Word stub) {
  kernel_at(runtime, stub);
}

}  // namespace

Kernel make_kernel(const Runtime& runtime, Function& function) {
  Kernel kernel{.function = &function, .name = short_name(function.syntax->name)};
  const auto& known = runtime.device.job.kernels;
  if (const auto resources = known.find(function.syntax->name); resources != known.end())
    kernel.resources = resources->second;
  kernel.most_dynamic_shared_bytes =
      model::shared_bytes_per_block -
      std::min<std::size_t>(kernel.resources.shared_bytes, model::shared_bytes_per_block);
  return kernel;
}

Kernel& kernel_at(Runtime& runtime, Word stub) {
  const auto found = runtime.kernels.find(runtime.on_current_device(stub));
  if (found == runtime.kernels.end())
    throw ApiError{cudaErrorInvalidResourceHandle, "the function is not a kernel"};
  return found->second;
}

Region& variable_at(Runtime& runtime, Word symbol) {
  const auto found = runtime.variables.find(runtime.on_current_device(symbol));
  Region* region = found != runtime.variables.end() ? runtime.device.memory.find(found->second)
                                                    : variable_named_at(runtime, symbol);
  if (region == nullptr) {
    throw ApiError{cudaErrorInvalidSymbol, "the symbol is not a __device__ or __constant__ variable",
                   "Pass the variable itself: not its address, and not its name in quotes."};
  }
  return *region;
}

unsigned most_threads(const Kernel& kernel) {
  // Registers are handed out eight at a time, and warps four at a time.
  const std::size_t warps = model::registers_per_multiprocessor / warp_size /
                            round_up(std::max(kernel.resources.registers, 1U), 8) / 4 * 4;
  const std::uint64_t bound = kernel.function->syntax->max_threads;
  return static_cast<unsigned>(std::min<std::uint64_t>(
      {warps * warp_size, model::threads_per_block, bound != 0 ? bound : model::threads_per_block}));
}

std::span<const RuntimeCall> module_calls() {
  static constexpr auto table = std::to_array<RuntimeCall>({
      {"__cudaRegisterFatBinary", serve<register_fat_binary>, true},
      {"__cudaRegisterFatBinaryEnd", serve<accept_call>, true},
      {"__cudaUnregisterFatBinary", serve<accept_call>, true},
      {"__cudaRegisterFunction", serve<register_function>, true},
      {"__cudaRegisterVar", serve<register_variable>, true},
      {"__cudaRegisterManagedVar", serve<register_managed_variable>, true},
      {"__cudaInitModule", serve<initialise_module>, true},
      {"__cudaGetKernel", serve<get_kernel>, true},
      {"cudaGetKernel", serve<get_kernel>},
      {"cudaFuncGetAttributes", serve<get_function_attributes>},
      {"cudaFuncSetAttribute", serve<set_function_attribute>},
      {"cudaFuncSetCacheConfig", serve<configure_function>},
      {"cudaFuncSetSharedMemConfig", serve<configure_function>},
  });
  return table;
}

}  // namespace warpgrade::sim
