#include "simulator/libraries/library_work.hpp"

#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include "simulator/runtime/graphs/capture.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

// An array cannot be used at all, which has been reported.
struct LibraryWorkAbandoned {};

// What one instruction of the budget buys. Each takes the simulator about as long as a warp's instruction.
constexpr double multiply_adds_per_instruction = 128;
constexpr double elements_per_instruction = 8;

double element_count(const DeviceArray& array) {
  double count = 1;
  for (const DeviceArray::Axis& axis : array.axes) count *= static_cast<double>(axis.count);
  return count;
}

// The lowest and the highest offset of an element in the region. Doubles cannot overflow.
std::pair<double, double> reach_of(const DeviceArray& array, const Region& region) {
  auto lowest = static_cast<double>(static_cast<std::int64_t>(array.address - region.base));
  double highest = lowest;
  for (const auto [count, stride] : array.axes) {
    (stride < 0 ? lowest : highest) +=
        static_cast<double>(count - 1) * static_cast<double>(stride) * array.type.bytes();
  }
  return {lowest, highest};
}

bool is_undefined_at(const Region& region, std::size_t offset, unsigned bytes) {
  for (std::size_t at = offset; at < offset + bytes; ++at) {
    if (region.validity.state(at) == ByteState::defined) return false;
  }
  // The host's writes to mapped memory are not seen, but the garbage that they replace is.
  return !region.is_mapped() || (bytes >= sizeof garbage_word &&
                                 std::memcmp(region.data + offset, &garbage_word, sizeof garbage_word) == 0);
}

}  // namespace

DeviceArray DeviceArray::moved_by(std::int64_t elements) const {
  DeviceArray moved = *this;
  moved.address += static_cast<Word>(elements) * type.bytes();
  return moved;
}

LibraryWork::LibraryWork(Runtime& runtime, const Work& work, bool awaited)
    : runtime_(runtime),
      device_(runtime.device),
      operation_(*work.operation),
      transfer_{runtime.device, *work.operation, work.after.clock, awaited} {}

void LibraryWork::report_bad_array(FindingKind kind, const std::string& message, std::string_view hint,
                                   const Region* region) {
  if (std::exchange(has_reported_, true)) return;
  device_.log.report({kind, operation_.issued_at}, [&] {
    Finding finding{kind, fmt::format("{} {}", operation_.name, message), std::string(hint)};
    device_.locations.place(finding, operation_.issued_at);
    if (region == nullptr) return finding;
    finding.buffer = region->name;
    device_.locations.relate(finding, region->freed ? region->freed_at : region->allocated_at,
                             region->freed ? "freed here" : "allocated here");
    return finding;
  });
}

Region& LibraryWork::resolve(const DeviceArray& array, bool writes) {
  const std::string_view verb = writes ? "writes" : "reads";
  const unsigned bytes = array.type.bytes();
  Region* region = device_.memory.nearest(array.address);
  if (region == nullptr) {
    report_bad_array(
        FindingKind::out_of_bounds,
        fmt::format("{} {} through a {}", verb, array.name,
                    array.address == 0 ? "null pointer" : "pointer that is not to device memory"),
        "The library runs on the device, and cannot use memory from malloc, new or the host's "
        "stack. Allocate with cudaMalloc and copy the data there.",
        nullptr);
    device_.fault = DeviceFault::illegal_address;
    throw LibraryWorkAbandoned{};
  }
  if (region->freed) {
    report_bad_array(FindingKind::use_after_free,
                     fmt::format("{} {} in {}, which has been freed", verb, array.name, region->name),
                     "Free memory only after its last use.", region);
    throw LibraryWorkAbandoned{};
  }
  if (array.address % array.type.part_bytes() != 0) {
    report_bad_array(FindingKind::misaligned,
                     fmt::format("{} {} in {} at an address that is no multiple of {}", verb, array.name,
                                 region->name, array.type.part_bytes()),
                     "A value must lie at a multiple of its size. Check the pointer's offset and type.",
                     region);
    device_.fault = DeviceFault::misaligned_address;
    throw LibraryWorkAbandoned{};
  }
  const auto [lowest, highest] = reach_of(array, *region);
  const auto size = static_cast<double>(region->size);
  if (lowest < 0 || highest + bytes > size) {
    report_bad_array(
        FindingKind::out_of_bounds,
        fmt::format("{} {} ({}) as far as element {:.0f} of {}, but it has {} ({})", verb, array.name,
                    array.shape, std::floor((lowest < 0 ? lowest : highest) / bytes), region->name,
                    count_of(region->size / bytes, "element"), count_of(region->size, "byte")),
        array.hint, region);
    constexpr double furthest_overrun = 1 << 20;
    if (element_count(array) * bytes > 2 * size + furthest_overrun) throw LibraryWorkAbandoned{};
  }
  if (region->kind == RegionKind::registered) device_.fetch_registered(*region);
  const double for_moves = element_count(array) * multiply_adds_per_instruction / elements_per_instruction;
  charged_for_moves_ += for_moves;
  charge(for_moves);
  return *region;
}

void LibraryWork::for_each_run(const DeviceArray& array, const Region& region,
                               const std::function<void(Run)>& visit) {
  const std::size_t bytes = array.type.bytes();
  // Leading axes without gaps make one run.
  std::array<DeviceArray::Axis, 3> axes = array.axes;
  std::int64_t length = 1;
  for (DeviceArray::Axis& axis : axes) {
    if (axis.count != 1 && axis.stride != length) break;
    length *= std::exchange(axis.count, 1);
  }
  const auto step = [&](std::size_t axis, std::int64_t index) {
    return static_cast<Word>(index) * static_cast<Word>(axes[axis].stride) * bytes;
  };
  const auto visit_inside = [&](Word offset, std::size_t first) {
    const std::size_t before = static_cast<std::int64_t>(offset) < 0 ? (0 - offset + bytes - 1) / bytes : 0;
    offset += before * bytes;
    if (before >= static_cast<std::size_t>(length) || offset >= region.size) return;
    const std::size_t count = std::min<std::size_t>(length - before, (region.size - offset) / bytes);
    if (count > 0) visit({offset, first + before, count});
  };
  std::size_t first = 0;
  for (std::int64_t z = 0; z < axes[2].count; ++z) {
    for (std::int64_t y = 0; y < axes[1].count; ++y) {
      for (std::int64_t x = 0; x < axes[0].count; ++x, first += length)
        visit_inside(array.address - region.base + step(0, x) + step(1, y) + step(2, z), first);
    }
  }
}

void LibraryWork::trace_undefined(const Region& region, Run run, unsigned element_bytes, Taints& taints) {
  if (!region.validity.holds_undefined() &&
      !region.validity.has_unwritten(run.offset, run.count * element_bytes))
    return;
  OriginId of_run = Taints::none;
  for (std::size_t index = 0; index < run.count; ++index) {
    const std::size_t offset = run.offset + index * element_bytes;
    if (!is_undefined_at(region, offset, element_bytes)) continue;
    if (region.validity.state(offset) == ByteState::undefined) {
      taints.add(run.first + index, region.validity.origin(offset));
      continue;
    }
    if (of_run == Taints::none) {
      of_run = device_.origins.add({.location = operation_.issued_at,
                                    .operation = &operation_,
                                    .buffer = region.name,
                                    .kind = region.kind,
                                    .allocated_at = region.allocated_at,
                                    .element_bytes = element_bytes,
                                    .offset = static_cast<std::int64_t>(offset)});
    }
    taints.add(run.first + index, of_run);
  }
}

void LibraryWork::use_undefined(OriginId origin, Use use) {
  if (origin != Taints::none)
    device_.observers.notify(UndefinedUse{device_, origin, use, operation_.issued_at});
}

std::vector<std::byte> LibraryWork::load_bytes(const DeviceArray& array, Taints& taints) {
  Region& region = resolve(array, false);
  const unsigned width = array.type.bytes();
  std::vector<std::byte> bytes(static_cast<std::size_t>(element_count(array)) * width);
  for_each_run(array, region, [&](Run run) {
    transfer_.touch(region, run.offset, run.count * width, false);
    read_region(region, run.offset, std::span(bytes).subspan(run.first * width, run.count * width));
    trace_undefined(region, run, width, taints);
  });
  sources_.insert(Storage::of(region));
  counters_[Counter::global_load_bytes] += static_cast<double>(bytes.size());
  return bytes;
}

Values LibraryWork::load(const DeviceArray& array) {
  Taints taints;
  Values values = decode_values(load_bytes(array, taints), array.type);
  values.taints = std::move(taints);
  return values;
}

Word LibraryWork::load_pointer(std::string_view name, Word address, std::size_t index) {
  const DeviceArray element{.name = name,
                            .address = address + index * sizeof(Word),
                            .type = {ElementType::Part::int64},
                            .shape = "an array of pointers",
                            .hint = "It needs a pointer for each matrix of the batch, in device memory."};
  Taints taints;
  Word pointer = 0;
  std::memcpy(&pointer, load_bytes(element, taints).data(), sizeof pointer);
  use_undefined(taints[0], Use::address);
  if (taints.any() || has_reported_) throw LibraryWorkAbandoned{};
  return pointer;
}

Values LibraryWork::zeros_for(const DeviceArray& array) {
  resolve(array, true);
  return {static_cast<std::size_t>(element_count(array)), array.type.is_complex};
}

void LibraryWork::store_bytes(const DeviceArray& array, std::span<const std::byte> bytes,
                              const Taints& taints) {
  Region& region = resolve(array, true);
  const unsigned width = array.type.bytes();
  const bool is_registered = region.kind == RegionKind::registered;
  for_each_run(array, region, [&](Run run) {
    const auto part = bytes.subspan(run.first * width, run.count * width);
    transfer_.touch(region, run.offset, part.size(), true);
    write_region(region, run.offset, part);
    if (is_registered) runtime_.host.write(region.base + run.offset, part);
    for (std::size_t index = 0; index < run.count && taints.any(); ++index) {
      const OriginId origin = taints[run.first + index];
      if (origin != Taints::none && !region.is_mapped() && !is_registered)
        region.validity.set(run.offset + index * width, width, ByteState::undefined, origin);
    }
  });
  if (region.is_mapped() || is_registered) use_undefined(taints.first(), Use::result);
  targets_.insert(Storage::of(region));
  counters_[Counter::global_store_bytes] += static_cast<double>(bytes.size());
}

void LibraryWork::store(const DeviceArray& array, const Values& values) {
  store_bytes(array, encode_values(values, array.type), values.taints);
}

void LibraryWork::store_on_host(Word address, ElementType type, const Values& values) {
  use_undefined(values.taints.first(), Use::result);
  runtime_.host.write(address, encode_values(values, type));
  targets_.insert(host_storage);
}

void LibraryWork::charge(double multiply_adds) {
  const double instructions = std::ceil(multiply_adds / multiply_adds_per_instruction);
  multiply_adds_ += multiply_adds;
  instructions_ += instructions;
  if (instructions < static_cast<double>(device_.instructions_left)) {
    device_.instructions_left -= static_cast<std::uint64_t>(instructions);
    return;
  }
  // One call cannot be an endless loop.
  Finding finding =
      instructions_ >= static_cast<double>(device_.job.limits.instructions)
          ? Finding{FindingKind::unsupported,
                    fmt::format("the simulator does not support a call of {} that is larger than the whole "
                                "instruction budget",
                                operation_.name),
                    "Use smaller sizes, or raise the budget."}
          : Finding{FindingKind::timeout,
                    fmt::format("the instruction budget runs out in {}", operation_.name),
                    "Look for a loop that never ends, or repeat the call less often."};
  device_.locations.place(finding, operation_.issued_at);
  device_.log.stop(std::move(finding));
}

double LibraryWork::finish(Work& work, bool computes, const std::optional<LibraryCall>& size) {
  runtime_.guards.add(work, transfer_.footprints);
  counters_.record(Counter::launches, 1);
  counters_.record(Counter::computing_launches, computes ? 1 : 0);
  const std::string name(operation_.name);
  runtime_.tracer.add_library_call({.name = name, .symbol = name, .counters = counters_});
  const double bytes = counters_[Counter::global_load_bytes] + counters_[Counter::global_store_bytes];
  count_library_call(device_, operation_, work.after.clock,
                     size.value_or(LibraryCall{2 * (multiply_adds_ - charged_for_moves_), bytes}));
  if (device_.job.follows_data) {
    for (const Storage target : targets_)
      device_.state.get<DataFlow>().add_library_call(operation_, sources_, target,
                                                     std::exchange(counters_, {}));
  }
  return std::max(bytes / model::memory_bytes, multiply_adds_ / (warp_size * model::warp_instructions));
}

void issue_library_job(Runtime& runtime, LibraryJob job) {
  if (runtime.sticky_error != cudaSuccess) throw ApiError{runtime.sticky_error};
  Operation operation = runtime.operation_in(job.stream);
  operation.kind = OperationKind::library_call;
  const bool awaited = job.awaited;
  if (awaited) require_uncaptured_stream(runtime, operation.stream);
  auto run = [&runtime, job = std::move(job)](Work& work) {
    Device& device = runtime.device;
    if (device.job.experiment == Experiment::skip_kernels || device.fault != DeviceFault::none) return 0.0;
    if (const std::optional<LibraryCall>& size = job.size) {
      const double instructions = size->flops / 2 / multiply_adds_per_instruction +
                                  size->bytes / size->factor_bytes / elements_per_instruction;
      if (skips_library_call(device, *work.operation, work.after.clock, *size, instructions)) return 0.0;
    }
    LibraryWork running(runtime, work, job.awaited);
    try {
      job.body(running);
    } catch (const LibraryWorkAbandoned&) {
      // What it has done so far stands.
    }
    return running.finish(work, job.computes, job.size);
  };
  const VectorClock clock = runtime.submit(
      operation, {.needs_host = awaited || runtime.registered_ranges > 0, .run = std::move(run)});
  if (awaited) runtime.wait_for(clock);
}

}  // namespace warpgrade::sim
