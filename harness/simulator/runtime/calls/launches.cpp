// Launching kernels, and invalid-launch.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "simulator/fixes/forgiveness.hpp"
#include "simulator/runtime/calls/calls.hpp"
#include "simulator/runtime/calls/enumerators.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

struct Configuration {
  Dim3 grid;
  Dim3 block;
  std::size_t shared_bytes = 0;
  StreamHandle stream;
  bool cooperative = false;
};

// CUDA 13 no longer has an error of its own for a bad shape.
constexpr cudaError_t bad_shape =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

std::string shape_text(const Dim3& shape) {
  return shape.y == 1 && shape.z == 1 ? std::to_string(shape.x)
                                      : fmt::format("({}, {}, {})", shape.x, shape.y, shape.z);
}

void check_configuration(const Kernel& kernel, const Configuration& launch) {
  const auto refuse = [&](cudaError_t code, const std::string& why, const char* hint) {
    throw ApiError{code,
                   fmt::format("{}<<<{}, {}>>> does not run: {}", kernel.name, shape_text(launch.grid),
                               shape_text(launch.block), why),
                   hint, FindingKind::invalid_launch};
  };
  const Dim3& grid = launch.grid;
  const Dim3& block = launch.block;
  if (std::min({grid.x, grid.y, grid.z, block.x, block.y, block.z}) == 0) {
    refuse(bad_shape, "a size is zero",
           "Round up with (n + threads - 1) / threads, and skip the launch when there is no work.");
  }
  if (std::max(block.x, block.y) > model::threads_per_block || block.z > model::block_depth ||
      block.volume() > model::threads_per_block) {
    refuse(bad_shape, "a block has at most 1024 threads, and at most 64 in z",
           "The order is <<<blocks, threads>>>. Use more blocks of fewer threads.");
  }
  if (grid.x > model::grid_width || std::max(grid.y, grid.z) > model::grid_height) {
    refuse(bad_shape, "a grid has at most 2^31 - 1 blocks in x, and 65535 in y and z",
           "Check for a negative size, and put the long dimension in x.");
  }
  if (launch.shared_bytes > kernel.most_dynamic_shared_bytes) {
    refuse(cudaErrorInvalidValue,
           fmt::format("it asks for {} bytes of dynamic shared memory, and can have {}", launch.shared_bytes,
                       kernel.most_dynamic_shared_bytes),
           "Give each block a tile of the data, not all of it.");
  }
  const std::uint64_t bound = kernel.function->syntax->max_threads;
  if (bound != 0 && block.volume() > bound) {
    refuse(cudaErrorInvalidValue, fmt::format("its __launch_bounds__ allow {} threads", bound),
           "Use smaller blocks, or raise the bound.");
  }
  if (block.volume() > most_threads(kernel)) {
    refuse(cudaErrorLaunchOutOfResources,
           fmt::format("with {} registers each, only {} threads fit in a block", kernel.resources.registers,
                       most_threads(kernel)),
           "Use smaller blocks, or give the kernel __launch_bounds__.");
  }
}

std::vector<std::byte> read_arguments(Runtime& runtime, const Routine& routine, Word list) {
  const std::vector<Slot>& slots = routine.signature.arguments;
  std::vector<Word> pointers(slots.size());
  if (!slots.empty()) runtime.host.read(Host::not_null(list), std::as_writable_bytes(std::span(pointers)));
  std::vector<std::byte> bytes(routine.parameter_bytes);
  for (std::size_t index = 0; index < slots.size(); ++index) {
    runtime.host.read(pointers[index], std::span(bytes).subspan(slots[index].offset, slots[index].bytes));
  }
  runtime.answer_watch.note_upload(0, bytes);
  return bytes;
}

// What can be counted of a launch before it runs.
KernelProfile describe_launch(const Runtime& runtime, const Kernel& kernel, const Configuration& launch,
                              unsigned blocks_per_multiprocessor) {
  KernelProfile described{kernel.name,
                          kernel.function->syntax->name,
                          {launch.grid.x, launch.grid.y, launch.grid.z},
                          {launch.block.x, launch.block.y, launch.block.z}};
  const auto record = [&](Counter counter, auto value) {
    described.counters.record(counter, static_cast<double>(value));
  };
  record(Counter::launches, 1);
  record(Counter::blocks, launch.grid.volume());
  record(Counter::threads,
         static_cast<double>(launch.grid.volume()) * static_cast<double>(launch.block.volume()));
  record(Counter::max_grid_blocks, launch.grid.volume());
  record(Counter::max_block_threads, launch.block.volume());
  record(Counter::grid_dimensions, launch.grid.dimensions());
  record(Counter::block_dimensions, launch.block.dimensions());
  record(Counter::static_shared_bytes, kernel.resources.shared_bytes);
  record(Counter::dynamic_shared_bytes, launch.shared_bytes);
  record(Counter::registers, kernel.resources.registers);
  record(Counter::spill_bytes, kernel.resources.spill_bytes);
  const auto resident_threads =
      static_cast<double>(blocks_per_multiprocessor * round_up(launch.block.volume(), warp_size));
  record(Counter::occupancy,
         resident_threads / model::multiprocessor_of(runtime.device.job.architecture).threads);
  return described;
}

// A launch in the queue, from its first step to its last.
class KernelWork {
 public:
  KernelWork(Runtime& runtime, const Routine& kernel, IssuedLaunch& issued, LaunchSetup setup)
      : runtime_(runtime), kernel_(kernel), issued_(issued), setup_(std::move(setup)) {}

  std::optional<double> operator()(Work& work) {
    const Device& device = runtime_.device;
    const bool skipped =
        device.job.experiment == Experiment::skip_kernels || device.fault != DeviceFault::none;
    const std::optional<double> duration = skipped ? 0 : run(work);
    if (duration) runtime_.tracer.close(issued_);
    return duration;
  }

 private:
  std::optional<double> run(Work& work) {
    Device& device = runtime_.device;
    if (!issued_.running) {
      setup_.first_cycle = static_cast<std::uint64_t>(runtime_.queue.time_of(work.after) * model::cycles);
      issued_.running.emplace(device, kernel_, *work.operation, work.after.clock, setup_);
    }
    Launch& launch = *issued_.running;
    const Progress progress = launch.run();
    write_back_registered(launch.footprints);
    return_host_memory(runtime_.device);
    if (progress == Progress::spinning) return std::nullopt;
    runtime_.guards.add(work, launch.footprints);
    if (Region* workspace = device.memory.find(setup_.grid_workspace)) device.memory.release(*workspace);
    constexpr double sector_bytes = 32;
    return std::max({sector_bytes * static_cast<double>(launch.work.global_sectors) / model::memory_bytes,
                     static_cast<double>(launch.work.instructions) / model::warp_instructions,
                     static_cast<double>(launch.work.cycles_observed) / model::cycles});
  }

  void write_back_registered(Footprints& footprints) {
    std::erase_if(footprints, [&](const auto& entry) {
      const Region& region = *entry.first;
      const Footprint::Range& written = entry.second.written;
      if (region.kind != RegionKind::registered) return false;
      if (!written.empty())
        runtime_.host.write(region.base + written.begin,
                            {region.data + written.begin, written.end - written.begin});
      return true;
    });
  }

  Runtime& runtime_;
  const Routine& kernel_;
  IssuedLaunch& issued_;
  LaunchSetup setup_;
};

Word make_grid_workspace(Runtime& runtime) {
  const std::array<std::byte, 64> zeros{};
  Region& workspace = runtime.allocate(RegionKind::variable, zeros.size());
  workspace.owned_by_program = false;
  write_region(workspace, 0, zeros);
  return workspace.base;
}

void launch_configured(Runtime& runtime, Word stub, Word arguments, Configuration launch) {
  launch.grid = fixed_grid(runtime, launch.grid, launch.block);
  Kernel& kernel = kernel_at(runtime, stub);
  Operation operation = runtime.operation_in(launch.stream);
  if (launch.grid.volume() * launch.block.volume() == 0 &&
      forgives(runtime.device.job, FixKind::skip_empty_launches))
    return;
  check_configuration(kernel, launch);
  const unsigned resident =
      resident_blocks(runtime, kernel, static_cast<unsigned>(launch.block.volume()), launch.shared_bytes);
  LaunchSetup setup{.dynamic_shared_bytes = launch.shared_bytes,
                    .most_resident_blocks = std::uint64_t{std::max(resident, 1U)} * model::multiprocessors};
  if (launch.cooperative && launch.grid.volume() > setup.most_resident_blocks) {
    throw ApiError{
        cudaErrorCooperativeLaunchTooLarge,
        fmt::format("a cooperative launch of {} blocks does not run: {} fit on the device at once",
                    launch.grid.volume(), setup.most_resident_blocks),
        "Size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor and the number of multiprocessors.",
        FindingKind::invalid_launch};
  }
  const Routine& routine = runtime.device.program.routine_of(*kernel.function);
  setup.parameters = read_arguments(runtime, routine, arguments);
  if (launch.cooperative) setup.grid_workspace = make_grid_workspace(runtime);
  IssuedLaunch& issued = runtime.tracer.open(describe_launch(runtime, kernel, launch, resident));
  operation.name = kernel.name;
  operation.kind = OperationKind::launch;
  operation.grid = launch.grid;
  operation.block = launch.block;
  kernel.launched_at.insert(runtime.call.location);
  runtime.queue.issue(operation, {.needs_host = runtime.registered_ranges > 0,
                                  .run = KernelWork(runtime, routine, issued, std::move(setup))});
}

template <bool cooperative>
void launch_kernel(Runtime& runtime, Word stub, Dim3 grid, Dim3 block, Word arguments,
                   std::size_t shared_bytes, StreamHandle stream) {
  launch_configured(runtime, stub, arguments, {grid, block, shared_bytes, stream, cooperative});
}

void launch_extended(Runtime& runtime, HostPointer<cudaLaunchConfig_t> pointer, Word stub, Word arguments) {
  const cudaLaunchConfig_t given = runtime.host.get(pointer);
  const auto shape = [](const dim3& size) { return Dim3{size.x, size.y, size.z}; };
  Configuration launch{shape(given.gridDim),
                       shape(given.blockDim),
                       given.dynamicSmemBytes,
                       {reinterpret_cast<Word>(given.stream)}};
  constexpr unsigned most_attributes = 64;
  require(given.numAttrs <= most_attributes, "there are too many attributes");
  for (unsigned index = 0; index < given.numAttrs; ++index) {
    const auto attribute = runtime.host.get(HostPointer<cudaLaunchAttribute>{
        reinterpret_cast<Word>(given.attrs) + index * sizeof(cudaLaunchAttribute)});
    if (number_in_field(attribute.id) == cudaLaunchAttributeCooperative)
      launch.cooperative = attribute.val.cooperative != 0;
    if (number_in_field(attribute.id) == cudaLaunchAttributeClusterDimension)
      runtime.stop_unsupported("thread block clusters");
  }
  launch_configured(runtime, stub, arguments, launch);
}

}  // namespace

std::span<const RuntimeCall> launch_calls() {
  static constexpr auto table = std::to_array<RuntimeCall>({
      {"__cudaLaunchKernel", serve<launch_kernel<false>>},
      {"cudaLaunchKernel", serve<launch_kernel<false>>},
      {"cudaLaunchCooperativeKernel", serve<launch_kernel<true>>},
      {"cudaLaunchKernelExC", serve<launch_extended>},
  });
  return table;
}

}  // namespace warpgrade::sim
