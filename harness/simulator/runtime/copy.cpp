#include "simulator/runtime/copy.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "simulator/machine/transfer.hpp"
#include "simulator/runtime/graphs/capture.hpp"
#include "simulator/runtime/host_pointers.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

constexpr std::size_t largest_extent = 1ULL << 40;
// Long rows move in pieces, so that a copy takes no memory of its own size.
constexpr std::size_t largest_piece = 4 << 20;

// One end of a copy.
struct End {
  Rows rows;
  std::size_t height = 1;    // the rows that are copied of each slice
  Region* region = nullptr;  // null for pageable memory

  // Only the program has such bytes.
  bool is_remote() const { return region == nullptr || region->kind == RegionKind::registered; }
  bool is_on_host() const { return is_remote() || region->kind == RegionKind::pinned; }
  Word address_of(std::size_t row) const {
    return rows.address + (row / height * rows.slice_rows + row % height) * rows.pitch;
  }
  std::size_t offset_of(std::size_t row) const { return address_of(row) - region->base; }
};

// The real runtime only says that the call failed. This says why, as a finding of its own.
[[noreturn]] void reject_range(Runtime& runtime, const Region& region, Word address, std::size_t extent,
                               const char* verb) {
  const FindingKind kind = region.freed ? FindingKind::use_after_free : FindingKind::out_of_bounds;
  runtime.device.log.report({kind, runtime.call.location}, [&] {
    Finding finding = runtime.finding(
        kind, "",
        region.freed
            ? "Free memory only after its last use."
            : "Sizes are in bytes. Check the offset and the size, above all of a last, shorter chunk.");
    const std::string start =
        name_element(finding, region, static_cast<std::int64_t>(address - region.base), 0);
    finding.message =
        fmt::format("{} {} {} from {}, {}", runtime.call.name, verb, count_of(extent, "byte"), start,
                    region.freed ? "which has been freed"
                                 : "but it has only " + count_of(region.size, "byte") + " in all");
    runtime.device.locations.relate(finding, region.freed ? region.freed_at : region.allocated_at,
                                    region.freed ? "freed here" : "allocated here");
    return finding;
  });
  throw ApiError{cudaErrorInvalidValue, "the range is not inside one allocation, so nothing is done"};
}

// The real runtime cannot tell, so the copy goes ahead.
void check_pageable_range(Runtime& runtime, Word address, std::size_t extent, const char* verb) {
  check_heap_range(runtime, address, extent, verb);
  for (const auto& [base, argument] : runtime.pageable_arguments) {
    if (address - base >= argument->bytes || address - base + extent <= argument->bytes) continue;
    runtime.report(
        FindingKind::out_of_bounds,
        fmt::format(
            "{} {} {} from {}, but it has only {} in all", runtime.call.name, verb, count_of(extent, "byte"),
            element_text(argument->name, static_cast<std::int64_t>(address - base), size_of(argument->type)),
            count_of(argument->bytes, "byte")),
        "Copy as many elements as the caller passes, not as many as there is room for.", Severity::error);
  }
}

End resolve(Runtime& runtime, Rows rows, Shape shape, const char* verb) {
  const std::size_t most_rows = largest_extent / std::max<std::size_t>(rows.pitch, 1);
  if (shape.width > largest_extent || shape.height > most_rows ||
      shape.depth - 1 > most_rows / std::max(rows.slice_rows, shape.height)) {
    throw ApiError{cudaErrorInvalidValue, "the size is impossibly large",
                   "A negative int becomes a huge size_t. Check the last chunk's size."};
  }
  const std::size_t extent =
      ((shape.depth - 1) * rows.slice_rows + shape.height - 1) * rows.pitch + shape.width;
  Region* region = runtime.device.memory.nearest(Host::not_null(rows.address));
  // A graph's own memory is allocated again at each launch.
  const bool is_gone =
      region != nullptr && region->freed && !Graphs::of(runtime).allocations.contains(region);
  if (is_gone || (region != nullptr && !region->holds(rows.address, extent)))
    reject_range(runtime, *region, rows.address, extent, verb);
  if (region == nullptr) check_pageable_range(runtime, rows.address, extent, verb);
  return {rows, shape.height, region};
}

void check_direction(Runtime& runtime, const End& to, const End& from, int direction) {
  if (direction < cudaMemcpyHostToHost || direction > cudaMemcpyDefault)
    throw ApiError{cudaErrorInvalidMemcpyDirection, "there is no such direction"};
  const bool to_device = direction == cudaMemcpyHostToDevice || direction == cudaMemcpyDeviceToDevice;
  const bool from_device = direction == cudaMemcpyDeviceToHost || direction == cudaMemcpyDeviceToDevice;
  if (to_device && to.region == nullptr) reject_address_of_pointer(runtime, to.rows.address, "destination");
  if (from_device && from.region == nullptr) reject_address_of_pointer(runtime, from.rows.address, "source");
  if ((to_device && to.region == nullptr) || (from_device && from.region == nullptr)) {
    throw ApiError{cudaErrorInvalidValue,
                   fmt::format("the direction says that the {} is on the device, but it is host memory",
                               to_device && to.region == nullptr ? "destination" : "source"),
                   "The order is (destination, source, bytes, direction). Check it, and that you pass the "
                   "pointer and not its address."};
  }
}

class Copy {
 public:
  Copy(Runtime& runtime, End to, End from, Shape shape, bool awaited)
      : runtime_(runtime), to_(to), from_(from), shape_(shape), awaited_(awaited) {
    if (shape.bytes() > runtime.device.memory.capacity()) runtime.stop_unsupported("a copy of this size");
  }

  // Pageable memory is read during the call, so the program may change it afterwards.
  void read_source_now() {
    captured_.resize(shape_.bytes());
    for (std::size_t row = 0; row < shape_.row_count(); ++row)
      runtime_.host.read(from_.address_of(row),
                         std::span(captured_).subspan(row * shape_.width, shape_.width));
  }

  Engine engine() const {
    if (to_.is_on_host() == from_.is_on_host()) return Engine::compute;
    return to_.is_on_host() ? Engine::download : Engine::upload;
  }

  double operator()(Work& work) {
    const auto is_gone = [&](const End& end) {
      return end.region != nullptr && !is_still_allocated(runtime_, *end.region, *work.operation);
    };
    if (is_gone(to_) || is_gone(from_) || runtime_.device.fault != DeviceFault::none) return 0;
    Transfer transfer{runtime_.device, *work.operation, work.after.clock, awaited_};

    for (std::size_t row = 0; row < shape_.row_count(); ++row) {
      if (from_.region != nullptr) transfer.touch(*from_.region, from_.offset_of(row), shape_.width, false);
      if (to_.region != nullptr) transfer.touch(*to_.region, to_.offset_of(row), shape_.width, true);
      move_row(row, work.operation->issued_at);
    }
    runtime_.guards.add(work, transfer.footprints);
    return duration();
  }

 private:
  void move_row(std::size_t row, LocationId location) {
    if (!from_.is_remote() && !from_.region->is_mapped() && !reaches_host()) {
      runtime_.answer_watch.note_device_copy(from_.address_of(row), to_.address_of(row), shape_.width);
      return copy_region(*from_.region, from_.offset_of(row), *to_.region, to_.offset_of(row), shape_.width);
    }
    for (std::size_t start = 0; start < shape_.width; start += largest_piece) {
      piece_.resize(std::min(largest_piece, shape_.width - start));
      move_piece(row, start, location);
    }
  }

  bool is_between_devices() const {
    return !to_.is_on_host() && !from_.is_on_host() && to_.region->device != from_.region->device &&
           !to_.region->is_mapped() && !from_.region->is_mapped();
  }
  bool reaches_host() const { return to_.is_on_host() || to_.region->is_mapped(); }

  void move_piece(std::size_t row, std::size_t start, LocationId location) {
    const Word source = from_.address_of(row) + start;
    if (!captured_.empty()) {
      std::copy_n(&captured_[row * shape_.width + start], piece_.size(), piece_.data());
    } else if (from_.is_remote()) {
      runtime_.host.read(source, piece_);
    } else {
      read_region(*from_.region, from_.offset_of(row) + start, piece_);
    }
    if (!reaches_host()) runtime_.answer_watch.note_upload(source, piece_);
    if (reaches_host() && !from_.is_remote()) {
      runtime_.answer_watch.note_download(source, piece_);
      require_defined_result(runtime_.device, *from_.region, from_.offset_of(row) + start, piece_.size(),
                             location);
    }
    if (to_.is_remote()) return runtime_.host.write(to_.address_of(row) + start, piece_);
    write_region(*to_.region, to_.offset_of(row) + start, piece_);
  }

  double duration() const {
    const auto bytes = static_cast<double>(shape_.bytes());
    if (engine() != Engine::compute || is_between_devices()) return bytes / model::link_bytes;
    return to_.is_on_host() ? 0 : 2 * bytes / model::memory_bytes;
  }

  Runtime& runtime_;
  End to_;
  End from_;
  Shape shape_;
  bool awaited_;
  std::vector<std::byte> captured_;
  std::vector<std::byte> piece_;
};

cudaPitchedPtr pitched_pointer_to(const Rows& rows, const Shape& shape) {
  return {reinterpret_cast<void*>(rows.address), rows.pitch, shape.width,
          std::max(rows.slice_rows, shape.height)};
}

// In a default stream, work on another device's memory also takes turns with that device's default stream.
VectorClock issue_across_devices(Runtime& runtime, const Operation& operation, Work work,
                                 std::initializer_list<const Region*> regions) {
  Queue& queue = runtime.queue;
  std::vector<unsigned> others;
  for (const Region* region : regions) {
    if (region != nullptr && region->device != operation.device && queue.is_default(operation.stream))
      others.push_back(queue.default_stream_of(region->device));
  }
  for (const unsigned other : others) queue.wait_in_stream(operation.stream, queue.end_of(other));
  VectorClock clock = queue.issue(operation, std::move(work));
  for (const unsigned other : others) queue.wait_in_stream(other, {clock});
  return clock;
}

}  // namespace

bool is_still_allocated(Runtime& runtime, const Region& region, const Operation& operation) {
  if (!region.freed) return true;
  Device& device = runtime.device;
  device.log.report({FindingKind::use_after_free, operation.issued_at}, [&] {
    Finding finding{
        FindingKind::use_after_free,
        fmt::format("{} uses {}, which has been freed", operation_and_stream_text(operation), region.name),
        "Free memory only after the last work that uses it, such as a graph's last launch."};
    finding.buffer = region.name;
    device.locations.place(finding, operation.issued_at);
    device.locations.relate(finding, region.freed_at, "freed here");
    return finding;
  });
  return false;
}

void issue_copy(Runtime& runtime, Rows to_rows, Rows from_rows, Shape shape, int direction,
                std::optional<StreamHandle> stream) {
  Operation operation = runtime.operation_in(stream.value_or(StreamHandle{}));
  if (shape.empty()) return;
  if (shape.width > to_rows.pitch || shape.width > from_rows.pitch)
    throw ApiError{cudaErrorInvalidPitchValue, "a pitch is smaller than the width"};
  const End to = resolve(runtime, to_rows, shape, "writes");
  const End from = resolve(runtime, from_rows, shape, "reads");
  check_direction(runtime, to, from, direction);

  operation.kind = OperationKind::copy;
  operation.bytes = shape.bytes();
  const bool needs_host = to.is_remote() || from.is_remote();
  if (is_recorded(runtime, operation)) {
    const Copy later(runtime, to, from, shape, false);
    cudaMemcpy3DParms described{};
    described.srcPtr = pitched_pointer_to(from_rows, shape);
    described.dstPtr = pitched_pointer_to(to_rows, shape);
    described.extent = {shape.width, shape.height, shape.depth};
    described.kind = static_cast<cudaMemcpyKind>(direction);
    return record_work(runtime, operation, {.engine = later.engine(), .needs_host = needs_host, .run = later},
                       cudaGraphNodeTypeMemcpy, described);
  }
  const bool pageable = to.region == nullptr || from.region == nullptr;
  if (stream && pageable && runtime.device.locations[runtime.call.location].library == Library::none) {
    runtime.report(
        FindingKind::api_error,
        fmt::format("{} uses pageable host memory, so the host waits and the copy overlaps nothing",
                    runtime.call.name),
        "Allocate the host buffer with cudaMallocHost.", Severity::warning);
  }
  // Even the synchronous form returns early from a copy within the device.
  const bool within_device =
      !to.is_on_host() && !from.is_on_host() && !to.region->is_mapped() && !from.region->is_mapped();
  const bool awaited =
      stream ? to.region == nullptr || (to.is_on_host() && from.is_on_host()) : !within_device;
  Copy copy(runtime, to, from, shape, awaited);
  if (from.region == nullptr && !awaited && !runtime.queue.is_idle()) copy.read_source_now();
  const Engine engine = copy.engine();
  const VectorClock clock = issue_across_devices(
      runtime, operation, {.engine = engine, .needs_host = needs_host, .run = std::move(copy)},
      {to.region, from.region});
  if (awaited) runtime.wait_for(clock);
  if (!awaited && pageable) runtime.queue.delay_host(clock);
}

void issue_memset(Runtime& runtime, Rows rows, int value, Shape shape, std::optional<StreamHandle> stream,
                  unsigned value_bytes) {
  Operation operation = runtime.operation_in(stream.value_or(StreamHandle{}));
  if (shape.empty()) return;
  if (shape.width > rows.pitch) throw ApiError{cudaErrorInvalidValue, "the pitch is smaller than the width"};
  const End to = resolve(runtime, rows, shape, "writes");
  if (to.region == nullptr) {
    reject_address_of_pointer(runtime, rows.address, "destination");
    throw ApiError{cudaErrorInvalidValue, "the pointer is to pageable host memory",
                   "Pass the pointer that cudaMalloc gave, without &. If this is meant to fill an array on "
                   "the host, use memset."};
  }
  const bool awaited = !stream && (to.is_on_host() || to.region->is_mapped());
  operation.bytes = shape.bytes();
  const auto fill = [&runtime, to, value, value_bytes, shape, awaited](Work& work) {
    if (!is_still_allocated(runtime, *to.region, *work.operation)) return 0.0;
    Transfer transfer{runtime.device, *work.operation, work.after.clock, awaited};

    for (std::size_t row = 0; row < shape.row_count(); ++row) {
      transfer.touch(*to.region, to.offset_of(row), shape.width, true);
      const std::span bytes(to.region->data + to.offset_of(row), shape.width);
      std::ranges::fill(bytes, static_cast<std::byte>(value));
      for (std::size_t at = 0; value_bytes > 1 && at < bytes.size(); ++at)
        bytes[at] = static_cast<std::byte>(value >> (at % value_bytes * 8));
      to.region->validity.set(to.offset_of(row), shape.width, ByteState::defined);
      if (to.is_remote()) runtime.host.write(to.address_of(row), bytes);
    }
    runtime.guards.add(work, transfer.footprints);
    return static_cast<double>(shape.bytes()) / model::memory_bytes;
  };
  const Work work{.needs_host = to.is_remote(), .run = fill};
  if (is_recorded(runtime, operation)) {
    const cudaMemsetParams described{reinterpret_cast<void*>(rows.address),
                                     rows.pitch,
                                     static_cast<unsigned>(value),
                                     value_bytes,
                                     shape.width / value_bytes,
                                     shape.row_count()};
    return record_work(runtime, operation, work, cudaGraphNodeTypeMemset, described);
  }
  const VectorClock clock = issue_across_devices(runtime, operation, work, {to.region});
  if (awaited) runtime.wait_for(clock);
}

}  // namespace warpgrade::sim
