#include "simulator/runtime/entry_buffers.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "system/errors.hpp"

namespace warpgrade::sim {
namespace {

RegionKind region_kind(MemoryKind memory) {
  if (memory == MemoryKind::device) return RegionKind::device;
  return memory == MemoryKind::pinned ? RegionKind::pinned : RegionKind::managed;
}

// Padding may hold anything. So may an element that `where` leaves out, and only the judge knows which those
// are.
void require_defined_output(Device& device, Region& region, const Argument& argument) {
  if (argument.is_partial) return;
  const std::vector<std::uint8_t>& padding = argument.padding;
  std::size_t start = 0;
  for (std::size_t at = 0; !padding.empty() && at < argument.bytes; ++at) {
    if (padding[at % padding.size()] == 0) continue;
    if (at > start) require_defined_result(device, region, start, at - start, unknown_location);
    start = at + 1;
  }
  require_defined_result(device, region, start, argument.bytes - start, unknown_location);
}

}  // namespace

EntryBuffers::EntryBuffers(Runtime& runtime, const EntryCall& call, int data_file)
    : runtime_(runtime), call_(call), data_(data_file, call.data_bytes * input_sets(runtime.device.job)) {
  Word next_pageable = pageable_start;
  for (const Argument& argument : call.arguments) {
    if (!argument.pointer) continue;
    Buffer buffer{&argument};
    if (argument.memory == MemoryKind::pageable) {
      buffer.address =
          std::exchange(next_pageable, next_pageable + round_up(argument.bytes, page_size()) + page_size());
      runtime.pageable_arguments[buffer.address] = &argument;
    } else {
      buffer.region =
          runtime.device.memory.allocate(region_kind(argument.memory), argument.bytes, argument.name);
      if (buffer.region == nullptr)
        throw GraderFault("the case's buffers exceed the task's limit device_memory_mb");
      buffer.region->element_bytes = argument.element_bytes;
      buffer.region->is_argument = true;
      buffer.address = buffer.region->base;
    }
    if (argument.memory != MemoryKind::device)
      runtime.host.protect(buffer.address, argument.bytes, PROT_READ | PROT_WRITE);
    buffers_.push_back(buffer);
  }
}

void EntryBuffers::prepare(Buffer& buffer, bool is_last_call) {
  const Argument& argument = *buffer.argument;
  Region* region = buffer.region;
  const bool on_host = argument.memory != MemoryKind::device;
  std::byte* host_view = on_host ? runtime_.device.memory.mapped_bytes(buffer.address) : nullptr;
  if (!argument.filled) {
    // A new region is unwritten already, and touching it would take memory.
    if (region != nullptr && !std::exchange(buffer.was_used, true)) return;
    if (on_host) fill_with_garbage(host_view, argument.bytes);
    if (region != nullptr) region->validity.set(0, region->size, ByteState::unwritten);
    return;
  }
  if (argument.stock_bytes != 0) {
    const auto stock = data_.bytes().subspan(argument.offset, argument.stock_bytes);
    for (std::size_t done = 0; done < argument.bytes; done += stock.size())
      std::copy_n(stock.data(), std::min(stock.size(), argument.bytes - done),
                  (on_host ? host_view : region->data) + done);
    if (region != nullptr) region->validity.set(0, region->size, ByteState::defined);
    return;
  }
  const auto alternative = [&] {
    return data_.bytes().subspan(call_.data_bytes + argument.offset, argument.bytes);
  };
  const auto original = is_last_call ? data_.bytes().subspan(argument.offset, argument.bytes) : alternative();
  const bool scrambles = is_last_call && runtime_.device.job.experiment == Experiment::scramble_host_view &&
                         !(on_host && argument.output);
  const auto host_input = scrambles ? alternative() : std::span<std::byte>{};
  runtime_.answer_watch.add_input(buffer.address, original, host_input);
  if (on_host) {
    input_bytes_on_host_ += argument.bytes;
    std::ranges::copy(scrambles ? host_input : original, host_view);
  }
  // The device gets a copy of its own of what the host could read too.
  if (region != nullptr && on_host && scrambles) region->allocate(region->size);
  if (region != nullptr && region->data == host_view) {
    region->validity.set(0, region->size, ByteState::defined);
  } else if (region != nullptr) {
    write_region(*region, 0, original);
  }
}

std::vector<Word> EntryBuffers::prepare(bool is_last_call) {
  runtime_.answer_watch.clear_inputs();
  input_bytes_on_host_ = 0;
  std::vector<Word> values;
  auto buffer = buffers_.begin();
  for (const Argument& argument : call_.arguments) {
    if (argument.pointer) prepare(*buffer, is_last_call);
    values.push_back(argument.pointer ? buffer++->address : argument.bits);
  }
  return values;
}

void EntryBuffers::note_lost(const Region& region) {
  Finding finding{
      FindingKind::use_after_free,
      fmt::format("{} belongs to the caller, which still needs it, but is freed here", region.name),
      freed_argument_hint};
  finding.buffer = region.name;
  runtime_.device.locations.place(finding, region.freed_at);
  runtime_.device.log.stop(std::move(finding));
}

void EntryBuffers::collect(SimulatorReport& report) {
  for (const Buffer& buffer : buffers_) {
    if (buffer.region != nullptr && buffer.region->freed) note_lost(*buffer.region);
    if (buffer.argument->output && buffer.argument->memory == MemoryKind::pinned)
      runtime_.guards.require_arrived(*buffer.region);
  }
  runtime_.queue.join_host(runtime_.queue.after_everything().clock);
  runtime_.deliver_printed();
  if (runtime_.device.job.sampling == Sampling::at_once) return;
  report.input_bytes_read_by_host = input_bytes_on_host_ + runtime_.answer_watch.input_bytes_downloaded();
  if (call_.returns) {
    report.answer_was_uploaded = runtime_.answer_watch.was_uploaded(
        std::as_bytes(std::span(&report.return_bits, 1)).first(size_of(*call_.returns)));
  }
  for (const Buffer& buffer : buffers_) {
    if (!buffer.argument->output) continue;
    const std::span<std::byte> result =
        data_.bytes().subspan(buffer.argument->result_offset, buffer.argument->bytes);
    if (buffer.region == nullptr) {
      std::copy_n(runtime_.device.memory.mapped_bytes(buffer.address), result.size(), result.data());
    } else {
      require_defined_output(runtime_.device, *buffer.region, *buffer.argument);
      read_region(*buffer.region, 0, result);
    }
    report.answer_was_uploaded |= runtime_.answer_watch.was_uploaded(result);
  }
}

Endpoints EntryBuffers::endpoints() const {
  Endpoints endpoints;
  if (call_.returns) endpoints.outputs.insert(final_host_storage);
  for (const Buffer& buffer : buffers_) {
    const Argument& argument = *buffer.argument;
    const bool on_host = argument.memory != MemoryKind::device;
    const Storage storage = buffer.region != nullptr ? Storage::of(*buffer.region) : host_storage;
    if (argument.filled) endpoints.inputs.insert({storage, on_host ? host_storage : storage});
    if (argument.output && buffer.region != nullptr) endpoints.outputs.insert(storage);
    if (argument.output && on_host) endpoints.outputs.insert(final_host_storage);
  }
  return endpoints;
}

}  // namespace warpgrade::sim
