#include "simulator/fixes/forgiveness.hpp"

#include <algorithm>

#include "simulator/fixes/patches.hpp"
#include "simulator/runtime/runtime.hpp"

namespace warpgrade::sim {
namespace {

// Those of float and int, and of double.
constexpr std::array<std::size_t, 2> usual_element_bytes = {4, 8};

std::size_t clamped_to_array(Runtime& runtime, Word address, std::size_t size) {
  if (const Region* region = runtime.device.memory.nearest(address))
    return region->holds(address, 1) ? std::min<std::size_t>(size, region->base + region->size - address) : 0;
  for (const auto& [base, argument] : runtime.pageable_arguments) {
    if (address - base < argument->bytes)
      return std::min<std::size_t>(size, base + argument->bytes - address);
  }
  return size;
}

// A size is taken for a number of elements if it is exactly that of the array which starts at the address.
std::size_t scaled_to_array(Runtime& runtime, Word address, std::size_t size) {
  const Region* region = runtime.device.memory.find(address);
  const bool counts_elements = region != nullptr && region->base == address &&
                               std::ranges::any_of(usual_element_bytes, [&](std::size_t bytes) {
                                 return size * bytes == region->size;
                               });
  return counts_elements ? region->size : size;
}

std::size_t fixed_size(const SimulatorJob& job, std::string_view array, std::size_t size) {
  // Enough for a forgotten sizeof(double), and for a fixed size that suits only small inputs.
  constexpr std::size_t spare_bytes = 64 << 10;
  if (size > largest_region) return size;
  if (forgives(job, FixKind::enlarge_arrays, array)) return usual_element_bytes.back() * size + spare_bytes;
  return forgives(job, FixKind::give_sizes_in_bytes, array) ? usual_element_bytes.front() * size : size;
}

}  // namespace

void install_fix(Device& device) {
  if (!device.job.fix) return;
  device.memory.size_for = [&job = device.job](std::string_view array, std::size_t size) {
    return fixed_size(job, array, size);
  };
  install_patches(device);
}

SimulatorJob with_entry_fixed(SimulatorJob job) {
  if (!job.fix || !job.entry) return job;
  for (Argument& argument : job.entry->arguments) {
    if (forgives(job, FixKind::let_host_use_device_memory, argument.name) && !argument.filled)
      argument.memory = MemoryKind::managed;
    if (job.fix->kind == FixKind::enlarge_arrays || job.fix->kind == FixKind::give_sizes_in_bytes)
      std::erase(job.fix->buffers, argument.name);
  }
  return job;
}

bool forgives(const SimulatorJob& job, FixKind kind) {
  return job.fix && job.fix->kind == kind;
}

bool forgives(const SimulatorJob& job, FixKind kind, std::string_view array) {
  return forgives(job, kind) && job.fix->is_about(array);
}

RegionKind fixed_kind(const SimulatorJob& job, RegionKind kind, std::string_view array) {
  const bool is_shared =
      kind == RegionKind::device && forgives(job, FixKind::let_host_use_device_memory, array);
  return is_shared ? RegionKind::managed : kind;
}

Dim3 fixed_grid(const Runtime& runtime, Dim3 grid, const Dim3& block) {
  if (!forgives(runtime.device.job, FixKind::round_grids_up) ||
      !is_on_fixed_line(runtime.device, runtime.call.location))
    return grid;
  const auto rounded = [](unsigned blocks, bool is_used) {
    return blocks + (is_used || blocks != 1 ? 1 : 0);
  };
  return {grid.x + 1, rounded(grid.y, block.y > 1), rounded(grid.z, block.z > 1)};
}

std::size_t fixed_copy_size(Runtime& runtime, Word to, Word from, std::size_t size) {
  const SimulatorJob& job = runtime.device.job;
  if (forgives(job, FixKind::guard_accesses))
    return std::min(clamped_to_array(runtime, to, size), clamped_to_array(runtime, from, size));
  // An asynchronous copy of a quarter of an array is more likely the first of four chunks.
  if (forgives(job, FixKind::give_sizes_in_bytes) && !runtime.call.name.ends_with("Async"))
    return std::max(scaled_to_array(runtime, to, size), scaled_to_array(runtime, from, size));
  return size;
}

Region* variable_named_at(Runtime& runtime, Word address) {
  if (!forgives(runtime.device.job, FixKind::find_symbols_by_name)) return nullptr;
  const std::string name = runtime.host.read_string(address);
  for (const auto& entry : runtime.variables) {
    Region* region = runtime.device.memory.find(entry.second);
    if (region != nullptr && region->name == name) return region;
  }
  return nullptr;
}

}  // namespace warpgrade::sim
