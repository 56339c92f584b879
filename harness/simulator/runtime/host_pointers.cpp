#include "simulator/runtime/host_pointers.hpp"

#include <fmt/format.h>

#include "simulator/runtime/allocation_names.hpp"
#include "system/text/source_code.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

constexpr const char* drop_ampersand_hint =
    "Drop the &. Only the calls that allocate take the address of a pointer.";

std::string name_of_heap_block(const Locations& locations, LocationId allocated_at) {
  if (locations[allocated_at].frames.empty()) return "a block of host memory";
  const std::string name = host_variable_allocated_in(locations.source_line(allocated_at));
  return name.empty() ? "the host memory allocated at " + locations.text(allocated_at) : name;
}

// As in cudaMemcpy(&h_out, ...). A struct may begin with a pointer too, so the line must name this one.
void check_address_of_host_pointer(Runtime& runtime, Word content, std::size_t extent, const char* verb) {
  const Locations& locations = runtime.device.locations;
  if (extent <= sizeof(Word) || content == 0) return;
  const std::string line = locations.source_line(runtime.call.location);
  if (!contains(line, "&")) return;
  const Region* pinned = runtime.device.memory.find(content);
  const auto [facts, allocated_at] = runtime.host.inspect(content);
  if (content != (pinned != nullptr ? pinned->base : facts.block)) return;
  // The address of a device pointer makes the call fail, which says the same.
  if (pinned != nullptr && pinned->kind != RegionKind::pinned) return;
  const std::string name =
      pinned != nullptr ? std::string(pinned->name) : name_of_heap_block(locations, allocated_at);
  if (!contains(without_comments(line), fmt::format("&{},", name))) return;
  runtime.report(
      FindingKind::out_of_bounds,
      fmt::format("{} {} {} at &{}, which is the pointer itself and has only {}", runtime.call.name, verb,
                  count_of(extent, "byte"), name, count_of(sizeof(Word), "byte")),
      drop_ampersand_hint, Severity::error);
}

}  // namespace

void check_heap_range(Runtime& runtime, Word address, std::size_t extent, const char* verb) {
  if (mapped_window.holds(address)) return;
  const std::pair<AddressFacts, LocationId> answer = runtime.host.inspect(address);
  const AddressFacts& facts = answer.first;
  if (facts.block == 0) check_address_of_host_pointer(runtime, facts.content, extent, verb);
  const Word offset = address - facts.block;
  if (facts.block == 0 || offset + extent <= facts.block_bytes) return;
  runtime.device.log.report({FindingKind::out_of_bounds, runtime.call.location, answer.second}, [&] {
    const Locations& locations = runtime.device.locations;
    const std::string name = name_of_heap_block(locations, answer.second);
    Finding finding = runtime.finding(
        FindingKind::out_of_bounds,
        fmt::format("{} {} {} from {}, but it has only {} in all", runtime.call.name, verb,
                    count_of(extent, "byte"), element_text(name, static_cast<std::int64_t>(offset), 0),
                    count_of(facts.block_bytes, "byte")),
        "Compare the two sizes. malloc and the copy both take bytes: count * sizeof(element).");
    finding.buffer = name;
    locations.relate(finding, answer.second, "allocated here");
    return finding;
  });
}

void reject_address_of_pointer(Runtime& runtime, Word address, std::string_view role) {
  const Region* region = runtime.device.memory.find(runtime.host.inspect(address).first.content);
  if (region == nullptr || region->kind == RegionKind::registered) return;
  throw ApiError{
      cudaErrorInvalidValue,
      fmt::format("the {} is the address of the pointer to {}, and not that pointer", role, region->name),
      drop_ampersand_hint};
}

void blame_heap_overrun(const Locations& locations, std::size_t block_bytes, LocationId allocated_at,
                        Finding& crash) {
  crash.buffer = name_of_heap_block(locations, allocated_at);
  crash.message += fmt::format(" after a write past the end of {}, which has {}", crash.buffer,
                               count_of(block_bytes, "byte"));
  crash.hint =
      "Such an overrun damages the heap, and the crash comes later, often in free or malloc. Compare the "
      "size that was allocated with the loops and copies that fill it.";
  locations.relate(crash, allocated_at, "allocated here");
}

}  // namespace warpgrade::sim
