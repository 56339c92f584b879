// uninitialized-read: reports an undefined value that has come to matter, at the load that it came from.
#include <fmt/format.h>

#include "simulator/checkers/checkers.hpp"

namespace warpgrade::sim {
namespace {

const char* consequence(Use use) {
  switch (use) {
    case Use::branch: return "decides a branch";
    case Use::address: return "is used in an address";
    case Use::printed: return "is printed";
    case Use::result: break;
  }
  return "reaches the result";
}

const char* hint_for_unwritten(RegionKind kind) {
  if (kind == RegionKind::static_shared || kind == RegionKind::dynamic_shared) {
    return "Shared memory starts with garbage, and a thread that has returned early fills nothing. Write "
           "every slot that is read, a neutral value such as 0 "
           "where there is no data; "
           "multiplying garbage by zero is not safe, as it may be NaN.";
  }
  if (kind == RegionKind::local) return "Give the array's elements a value before reading them.";
  return "Fresh memory is not zero. Fill it first with cudaMemset, a copy or a kernel, or store into it "
         "instead of adding to it.";
}

Finding describe_undefined(const Device& device, const Origin& origin, Use use, LocationId used_at) {
  Finding finding{FindingKind::uninitialized_read};
  device.locations.place(finding, origin.location);
  if (origin.operation == nullptr) {
    finding.message = fmt::format("a variable is used before it has a value, and that {}", consequence(use));
    finding.hint = "Give the variable a value on every path, for example where it is declared.";
    if (device.program.has_opcode("wmma"))
      finding.hint += " An accumulator fragment gets its first value from wmma::fill_fragment.";
  } else if (origin.buffer.empty()) {
    finding.message = fmt::format("the shuffle reads lane {}, which takes no part in it, and that value {}",
                                  origin.offset, consequence(use));
    finding.hint =
        "Keep all lanes in the shuffle, giving those without data a neutral value, or ignore what comes from "
        "the others.";
  } else {
    finding.buffer = origin.buffer;
    if (origin.element_bytes != 0) finding.index = origin.offset / origin.element_bytes;
    const std::string element = origin.kind == RegionKind::local
                                    ? "an element of a local array"
                                    : element_text(origin.buffer, origin.offset, origin.element_bytes);
    finding.message = fmt::format("{} is read before anything has written it, and that value {}", element,
                                  consequence(use));
    finding.hint = hint_for_unwritten(origin.kind);
    device.locations.relate(finding, origin.allocated_at, "allocated here");
  }
  if (finding.line == 0) device.locations.place(finding, used_at);
  if (origin.operation != nullptr) {
    if (finding.line == 0) device.locations.place(finding, origin.operation->issued_at);
    if (origin.operation->is_kernel()) set_thread(finding, *origin.operation, origin.block, origin.thread);
  }
  if (used_at != origin.location)
    device.locations.relate(finding, used_at, fmt::format("the value {} here", consequence(use)));
  return finding;
}

void report_undefined(const UndefinedUse& event) {
  Device& device = event.device;
  const Origin origin = device.origins[event.origin];
  // Libraries compute with the unfilled slots of a last tile, and then drop them.
  const bool own_memory =
      origin.operation != nullptr && !origin.buffer.empty() && origin.kind < RegionKind::static_shared;
  if (device.locations.in_library(origin.location) && !(own_memory && event.use == Use::result)) return;
  device.log.report({FindingKind::uninitialized_read, origin.location},
                    [&] { return describe_undefined(device, origin, event.use, event.used_at); });
}

}  // namespace

void subscribe_uninitialized(Observers& observers) {
  observers.subscribe(report_undefined);
}

}  // namespace warpgrade::sim
