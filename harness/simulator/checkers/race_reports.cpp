#include "simulator/checkers/race_reports.hpp"

#include <fmt/format.h>

#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

const char* verb(bool writes, Strength strength) {
  if (!writes) return "reads";
  return strength == Strength::atomic ? "atomically updates" : "writes";
}

// Two lanes that store in one instruction cannot be parted by a __syncwarp.
bool is_one_store(const Access& access, unsigned lane, const Conflict& conflict) {
  const unsigned other = conflict.earlier.thread() % warp_size;
  return conflict.earlier.wrote() && access.writes() && other < lane && has_lane(access.lanes, other) &&
         access.offsets[other] == access.offsets[lane];
}

FindingKind kind_of(const Access& access, unsigned lane, const Conflict& conflict) {
  if (conflict.relation == Relation::other_stream) return FindingKind::stream_race;
  if (conflict.relation == Relation::same_warp && !is_one_store(access, lane, conflict))
    return FindingKind::warp_sync;
  return access.region->is_shared() ? FindingKind::shared_race : FindingKind::global_race;
}

std::string_view hint_for(FindingKind kind, const Access& access, const Conflict& conflict) {
  if (conflict.same_value)
    return "Both store the same value, so the result is right. Letting one thread store it is cleaner.";
  if (kind == FindingKind::stream_race) return stream_race_hint;
  if (kind == FindingKind::warp_sync) {
    return "The lanes of a warp need not run in lockstep, even on volatile memory. Put __syncwarp() between "
           "the two accesses, "
           "or exchange the values with __shfl_down_sync.";
  }
  if (conflict.relation == Relation::other_block) {
    return "Blocks run in any order, and __syncthreads() does not reach across them. Give each element to "
           "one block, combine "
           "with an atomic, or do the second step in another kernel. A flag or lock needs __threadfence() "
           "before it is set.";
  }
  if (conflict.earlier.wrote() && access.writes()) {
    return "Give each thread an element of its own, combine with an atomic, or put __syncthreads() between "
           "the two writes.";
  }
  return "Put __syncthreads() between the two accesses. A loop needs one after the data is written, and "
         "another before it is overwritten.";
}

std::string earlier_side(const Access& access, const Conflict& conflict) {
  const History::Slice slice = access.warp.device.history.slice_at(conflict.earlier.time());
  const Operation& operation = *slice.operation;
  if (conflict.relation == Relation::other_stream)
    return fmt::format("{} in {}", operation_text(operation), stream_text(operation.stream));
  const std::string thread = "thread " + thread_text(operation.block, conflict.earlier.thread());
  if (conflict.relation == Relation::other_block)
    return fmt::format("{} of block {}", thread, thread_text(operation.grid, slice.block));
  return conflict.relation == Relation::same_warp ? thread + " of the same warp" : thread;
}

std::string later_side(const Access& access, unsigned lane, Relation relation) {
  const Operation& operation = access.warp.launch.operation;
  if (relation == Relation::other_stream)
    return fmt::format("{} in {}", operation_text(operation), stream_text(operation.stream));
  const std::string thread = "thread " + thread_text(operation.block, access.warp.first_thread + lane);
  return relation == Relation::other_block
             ? fmt::format("{} of block {}", thread, thread_text(operation.grid, access.warp.block.number()))
             : thread;
}

}  // namespace

void relate_earlier_operation(const Device& device, Finding& finding, AccessRecord earlier) {
  const Operation& operation = *device.history.slice_at(earlier.time()).operation;
  device.locations.relate(
      finding, earlier.location(),
      fmt::format("{} {} it here", operation_text(operation), verb(earlier.wrote(), earlier.strength())));
  if (operation.is_kernel())
    device.locations.relate(finding, operation.issued_at, "that kernel is launched here");
}

void report_race(const Access& access, unsigned lane, const Conflict& conflict) {
  Device& device = access.warp.device;
  const Instruction& instruction = access.instruction;
  const FindingKind kind = kind_of(access, lane, conflict);
  if (kind != FindingKind::stream_race && device.locations.in_library(instruction.location) &&
      device.locations.in_library(conflict.earlier.location())) {
    return;
  }
  device.log.report({kind, instruction.location, conflict.earlier.location(), conflict.same_value}, [&] {
    Finding finding =
        access.warp.finding(kind, instruction, lane, "", std::string(hint_for(kind, access, conflict)));
    if (conflict.same_value) finding.severity = Severity::warning;
    const std::string element =
        name_element(finding, *access.region, static_cast<std::int64_t>(access.offsets[lane]),
                     ptx::bytes_of(instruction.type));
    const std::string other = earlier_side(access, conflict);
    const char* other_verb = verb(conflict.earlier.wrote(), conflict.earlier.strength());
    finding.message = fmt::format("{} {} {} and {} {} it, with nothing to order the two",
                                  later_side(access, lane, conflict.relation),
                                  verb(access.writes(), instruction.strength), element, other, other_verb);
    if (kind == FindingKind::stream_race) {
      device.locations.relate(finding, access.warp.launch.operation.issued_at,
                              "this kernel is launched here");
      relate_earlier_operation(device, finding, conflict.earlier);
    } else {
      device.locations.relate(finding, conflict.earlier.location(),
                              fmt::format("{} {} it here", other, other_verb));
    }
    return finding;
  });
}

}  // namespace warpgrade::sim
