// out-of-bounds, misaligned and use-after-free in kernels: puts a bad address into words.
#include <fmt/format.h>

#include "simulator/checkers/checkers.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

void describe_wild_pointer(Finding& finding, const Access& access, Word address) {
  constexpr Word near_null = 1 << 24;
  if (address < near_null) {
    finding.message = fmt::format("{} through a null pointer (address {:#x})", access.noun(), address);
    finding.hint = "Check that the pointer was allocated with cudaMalloc, and that the call succeeded.";
  } else if (shared_window.holds(address)) {
    finding.message = fmt::format("{} far outside every __shared__ array", access.noun());
    finding.hint = "Check the index: it is negative or very large.";
  } else {
    // The address itself differs from run to run.
    finding.message = fmt::format("{} through a pointer that is not to device memory", access.noun());
    finding.hint =
        "A kernel cannot use memory from malloc, new or the host's stack. Allocate with cudaMalloc and copy "
        "the data there.";
  }
}

void describe_overrun(Finding& finding, const Access& access, Word address) {
  const Region& region = *access.region;
  if (region.kind == RegionKind::local) {
    finding.message = fmt::format("{} outside the thread's local arrays", access.noun());
    finding.hint = "Check the index into the array declared inside the kernel.";
    return;
  }
  const unsigned element_bytes =
      region.element_bytes != 0 ? region.element_bytes : ptx::bytes_of(access.instruction.type);
  auto offset = static_cast<std::int64_t>(address - region.base);
  // Of a vector that begins inside, the first element outside is at fault.
  if (region.holds(address, element_bytes))
    offset = static_cast<std::int64_t>(region.size / element_bytes * element_bytes);
  const std::string element = name_element(finding, region, offset, element_bytes);
  finding.message =
      fmt::format("{} of {}, but it has {} ({})", access.noun(), element,
                  count_of(region.size / element_bytes, "element"), count_of(region.size, "byte"));
  if (region.size < element_bytes) {
    finding.message = fmt::format("{}-byte {} of {}, but it has {}", element_bytes, access.noun(), element,
                                  region.size == 0 ? "no bytes" : "only " + count_of(region.size, "byte"));
  }
  finding.hint = offset < 0 ? "The index is negative. Guard the access at the lower edge too."
                            : "Guard the access so that threads past the end of the data do nothing, or "
                              "check the allocation's size.";
  if (region.kind == RegionKind::dynamic_shared) {
    finding.hint =
        "The third launch parameter is the size of dynamic shared memory in bytes: count * sizeof(element).";
    access.warp.device.locations.relate(finding, access.warp.launch.operation.issued_at, "launched here");
  } else if (region.kind == RegionKind::static_shared) {
    finding.hint = "Check the index against the array's declared size, and the block's size against both.";
  }
  if (region.size % element_bytes != 0 && offset >= 0 && region.owned_by_program) {
    finding.hint =
        "Its size is no whole number of such elements. Check the type, and that the size is in bytes: count "
        "* sizeof(element).";
    return;
  }
  const bool is_one_past_end = offset == static_cast<std::int64_t>(region.size);
  if (is_one_past_end && region.kind != RegionKind::dynamic_shared)
    finding.hint += " A bound needs <, not <=.";
}

FindingKind finding_kind_of(AddressFault fault) {
  if (fault == AddressFault::freed) return FindingKind::use_after_free;
  return fault == AddressFault::misaligned ? FindingKind::misaligned : FindingKind::out_of_bounds;
}

void report_bad_access(const BadAccess& event) {
  const Access& access = event.access;
  const Word address = event.address;
  Device& device = access.warp.device;
  const FindingKind kind = finding_kind_of(event.fault);
  device.log.report({kind, access.instruction.location, unknown_location, access.writes()}, [&] {
    Finding finding = access.warp.finding(kind, access.instruction, event.lane, "", "");
    const Region* region = access.region;
    if (region == nullptr) {
      describe_wild_pointer(finding, access, address);
      return finding;
    }
    const auto offset = static_cast<std::int64_t>(address - region->base);
    if (kind == FindingKind::use_after_free) {
      const std::string element =
          name_element(finding, *region, offset, ptx::bytes_of(access.instruction.type));
      finding.message = fmt::format("{} of {} after it was freed", access.noun(), element);
      finding.hint = "Free memory only after the last kernel or copy that uses it has been issued.";
      device.locations.relate(finding, region->freed_at, "freed here");
    } else if (kind == FindingKind::misaligned) {
      finding.buffer = region->name;
      finding.message =
          fmt::format("{}-byte {} in {} at an address that is {} past a multiple of {}", access.width,
                      access.noun(), region->name, count_of(address % access.width, "byte"), access.width);
      finding.hint =
          "A value must lie at a multiple of its size. Cast to a wider type such as float4 only at such "
          "offsets.";
    } else if (region->kind == RegionKind::constant && region->holds(address, access.width)) {
      finding.message = fmt::format("{} of {}, which is __constant__", access.noun(),
                                    name_element(finding, *region, offset, access.width));
      finding.hint = "Only the host can write constant memory, with cudaMemcpyToSymbol.";
    } else {
      describe_overrun(finding, access, address);
      device.locations.relate(finding, region->allocated_at, "allocated here");
    }
    return finding;
  });
}

}  // namespace

void subscribe_bounds(Observers& observers) {
  observers.subscribe(report_bad_access);
}

}  // namespace warpgrade::sim
