#include "simulator/runtime/kernel_work.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "simulator/fixes/forgiveness.hpp"
#include "simulator/runtime/calls/calls.hpp"
#include "simulator/runtime/children/child_work.hpp"

namespace warpgrade::sim {
namespace {

// CUDA 13 no longer has an error of its own for a bad shape.
constexpr cudaError_t bad_shape =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

std::string shape_text(const Dim3& shape) {
  return shape.y == 1 && shape.z == 1 ? std::to_string(shape.x)
                                      : fmt::format("({}, {}, {})", shape.x, shape.y, shape.z);
}

void check_configuration(const Kernel& kernel, const LaunchShape& launch) {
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

// What can be counted of a launch before it runs.
KernelProfile describe_launch(const Runtime& runtime, const Kernel& kernel, const LaunchShape& launch,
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

Word make_grid_workspace(Memory& memory) {
  const std::array<std::byte, 64> zeros{};
  Region* workspace = memory.allocate(RegionKind::variable, zeros.size(), "the grid's barrier");
  if (workspace == nullptr) throw ptx::Unsupported("a cooperative launch on a device whose memory is full");
  write_region(*workspace, 0, zeros);
  return workspace->base;
}

}  // namespace

GridWork::GridWork(Runtime& runtime, Kernel& kernel, const LaunchShape& shape)
    : runtime_(runtime),
      kernel_(kernel),
      routine_(runtime.device.program.routine_of(*kernel.function)),
      shape_(shape) {
  check_configuration(kernel, shape);
  resident_blocks_ =
      resident_blocks(runtime, kernel, static_cast<unsigned>(shape.block.volume()), shape.shared_bytes);
  setup_.dynamic_shared_bytes = shape.shared_bytes;
  setup_.most_resident_blocks = std::uint64_t{std::max(resident_blocks_, 1U)} * model::multiprocessors;
  if (shape.cooperative && shape.grid.volume() > setup_.most_resident_blocks) {
    throw ApiError{
        cudaErrorCooperativeLaunchTooLarge,
        fmt::format("a cooperative launch of {} blocks does not run: {} fit on the device at once",
                    shape.grid.volume(), setup_.most_resident_blocks),
        "Size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor and the number of multiprocessors.",
        FindingKind::invalid_launch};
  }
  // A GPU enlarges the stack for a kernel that it knows to need more, and leaves it so.
  runtime.device.stack_limit =
      std::max<std::size_t>(runtime.device.stack_limit, kernel.resources.local_bytes);
  kernel.launched_at.insert(runtime.call.location);
}

void GridWork::describe(Operation& operation) const {
  operation.name = kernel_.name;
  operation.kind = OperationKind::launch;
  operation.grid = shape_.grid;
  operation.block = shape_.block;
}

std::optional<double> GridWork::operator()(Work& work) {
  if (issued_ == nullptr)
    issued_ = &runtime_.tracer.open(describe_launch(runtime_, kernel_, shape_, resident_blocks_));
  const Device& device = runtime_.device;
  const bool skipped = device.job.experiment == Experiment::skip_kernels || device.fault != DeviceFault::none;
  const std::optional<double> duration = skipped ? 0 : run(work);
  if (duration) runtime_.tracer.close(*issued_);
  return duration;
}

std::optional<double> GridWork::run(Work& work) {
  Device& device = runtime_.device;
  if (!issued_->running) {
    setup_.first_cycle = static_cast<std::uint64_t>(runtime_.queue.time_of(work.after) * model::cycles);
    if (shape_.cooperative) setup_.grid_workspace = make_grid_workspace(device.memory);
    issued_->running.emplace(device, routine_, *work.operation, work.after.clock, setup_);
  }
  Launch& launch = *issued_->running;
  const Progress progress = launch.run();
  write_back_registered(launch.footprints);
  return_host_memory(device);
  hand_over_children(launch);
  if (progress == Progress::spinning) return std::nullopt;
  runtime_.guards.add(work, launch.footprints);
  if (Region* workspace = device.memory.find(setup_.grid_workspace)) device.memory.release(*workspace);
  constexpr double sector_bytes = 32;
  return std::max({sector_bytes * static_cast<double>(launch.work.global_sectors) / model::memory_bytes,
                   static_cast<double>(launch.work.instructions) / model::warp_instructions,
                   static_cast<double>(launch.work.cycles_observed) / model::cycles});
}

void GridWork::write_back_registered(Footprints& footprints) {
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

std::optional<double> KernelWork::operator()(Work& work) {
  while (!grid_is_done_ || !descendants_.empty()) {
    if (grid_is_done_) descendants_.front().after = work.after;
    const std::optional<double> duration =
        grid_is_done_ ? descendants_.front().run(descendants_.front()) : grid_(work);
    std::list<Work> children = take_children(runtime_.device);
    if (!duration && (!children.empty() || descendants_.size() > 1)) {
      throw ptx::Unsupported(
          "a kernel that waits for its children or its siblings, which CUDA does not promise to run "
          "meanwhile");
    }
    if (!duration) return std::nullopt;
    duration_ += *duration;
    if (std::exchange(grid_is_done_, true)) descendants_.pop_front();
    descendants_.splice(descendants_.begin(), children);
  }
  return duration_;
}

}  // namespace warpgrade::sim
