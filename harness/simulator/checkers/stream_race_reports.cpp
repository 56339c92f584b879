#include "simulator/checkers/stream_race_reports.hpp"

#include <fmt/format.h>

#include "simulator/machine/family.hpp"

namespace warpgrade::sim {
namespace {

const char* site_verb(const UseSite& site) {
  if (!site.writes) return "reads";
  return site.strength == Strength::atomic ? "atomically updates" : "writes";
}

const char* stream_race_advice(const Operation& later, const Operation& earlier) {
  if (is_ancestor_of(earlier, later)) {
    return "A child may run at any time after its launch, and its parent cannot wait for it. Write what the "
           "child needs before the launch, with __syncthreads() if other threads write it. Use its results "
           "in "
           "another kernel, launched into cudaStreamTailLaunch.";
  }
  if (are_of_one_family(later, earlier)) {
    return "Children run in order only within one stream, and each block has a default stream of its own. "
           "Give each child its own elements, or launch the later one into cudaStreamTailLaunch.";
  }
  if (later.runs_in == in_a_graph && earlier.runs_in == in_a_graph) {
    return "Nodes of a graph run in any order unless edges connect them. Add the missing dependency or, in a "
           "capture, record an event after the first and cudaStreamWaitEvent on it before the second.";
  }
  return "Work in different streams has no order. Put both in one stream, or record an event after the first "
         "and cudaStreamWaitEvent on it before the second.";
}

// The finding is placed at `own`.
Finding describe_stream_race(const Device& device, const Region& region, std::size_t offset,
                             const PageUse& own, const PageUse& other) {
  Finding finding{FindingKind::stream_race};
  device.locations.place(finding, own.site.location);
  const std::string element =
      name_element(finding, region, static_cast<std::int64_t>(offset), own.site.element_bytes);
  finding.message = fmt::format("{} {} {} and {} {} it, with nothing to order the two",
                                operation_and_stream_text(*own.operation), site_verb(own.site), element,
                                operation_and_stream_text(*other.operation), site_verb(other.site));
  if (own.operation->is_kernel()) {
    finding.kernel = own.operation->name;
    device.locations.relate(finding, own.operation->issued_at, "this kernel is launched here");
  }
  device.locations.relate(
      finding, other.site.location,
      fmt::format("{} {} it here", operation_text(*other.operation), site_verb(other.site)));
  if (other.operation->is_kernel())
    device.locations.relate(finding, other.operation->issued_at, "that kernel is launched here");
  return finding;
}

}  // namespace

void report_stream_race(Device& device, const Region& region, std::size_t offset, const PageUse& later,
                        const PageUse& earlier) {
  const bool same_value =
      later.site.keeps_value && earlier.site.writes && earlier.site.strength != Strength::atomic;
  device.log.report({FindingKind::stream_race, later.site.location, earlier.site.location, same_value}, [&] {
    // A parent's access comes after the launch in its source, though before the child in the simulator.
    const bool blames_parent = is_ancestor_of(*earlier.operation, *later.operation);
    Finding finding = describe_stream_race(device, region, offset, blames_parent ? earlier : later,
                                           blames_parent ? later : earlier);
    finding.hint = same_value
                       ? "Both store the same value, so the result is right. Storing it once is cleaner."
                       : stream_race_advice(*later.operation, *earlier.operation);
    if (same_value) finding.severity = Severity::warning;
    return finding;
  });
}

}  // namespace warpgrade::sim
