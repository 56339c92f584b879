#include "simulator/sampling/skipped_data.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "simulator/machine/access.hpp"
#include "simulator/machine/transfer.hpp"
#include "simulator/sampling/data_dependence.hpp"

namespace warpgrade::sim {
namespace {

struct SkippedData {
  // Positions in the log.
  std::optional<std::size_t> first_after_cut;
  std::optional<std::size_t> first_untrusted;
  // For each array that is incomplete, whether a kernel whose work depends on data has written it.
  std::map<const Region*, bool> incomplete;
  const Operation* copies_incomplete = nullptr;
  bool decides_on_host = false;
};

struct ArraysOfLaunch {
  const DataDependence* dependence = nullptr;
  std::set<Region*> written;
  const Region* last_written = nullptr;
  const Region* last_read = nullptr;
  bool last_read_is_incomplete = false;
  bool reads_incomplete = false;
  bool is_decided_by_skipped = false;
};

void follow_access(const Access& access) {
  if (!access.region->is_global()) return;
  Launch& launch = access.warp.launch;
  ArraysOfLaunch& arrays = launch.state.get<ArraysOfLaunch>();
  if (access.writes() && arrays.last_written != access.region) {
    arrays.last_written = access.region;
    arrays.written.insert(access.region);
  }
  if (arrays.dependence == nullptr || access.instruction.role == Role::store) return;
  if (std::exchange(arrays.last_read, access.region) != access.region)
    arrays.last_read_is_incomplete =
        launch.device.state.get<SkippedData>().incomplete.contains(access.region);
  if (!arrays.last_read_is_incomplete) return;
  arrays.reads_incomplete = true;
  const std::vector<Instruction>& code = launch.kernel.code;
  const std::uint32_t number = access.instruction.number;
  if (number < code.size() && &code[number] == &access.instruction)
    arrays.is_decided_by_skipped |= arrays.dependence->deciding_reads[number];
}

void follow_transfer(const TransferAccess& event) {
  constexpr std::size_t largest_flag = 16;
  Device& device = event.transfer.device;
  SkippedData& data = device.state.get<SkippedData>();
  if (!data.first_after_cut) return;
  const Region& region = event.region;
  const Operation* operation = &event.transfer.operation;
  if (event.writes) {
    if (data.copies_incomplete == operation) {
      data.incomplete.emplace(&region, false);
    } else if (event.size == region.size) {
      data.incomplete.erase(&region);
    }
    return;
  }
  if (const auto found = data.incomplete.find(&region); found != data.incomplete.end()) {
    data.copies_incomplete = operation;
    data.decides_on_host |= found->second && operation->bytes <= largest_flag;
  }
  if (region.kind != RegionKind::pinned && region.kind != RegionKind::registered) end_checks(device);
}

bool host_sees_results(Launch& launch) {
  return std::ranges::any_of(launch.footprints,
                             [](const auto& used) { return !used.second.written.empty(); }) ||
         std::ranges::any_of(launch.device.memory.live_regions(),
                             [](const Region* region) { return region->kind == RegionKind::managed; });
}

// Which bytes have been written is no longer known, and neither is what the host would have done.
bool may_follow_from_skipping(const Finding& finding) {
  return finding.kind == FindingKind::uninitialized_read ||
         (group_of(finding.kind) == FindingGroup::process && finding.kernel.empty());
}

}  // namespace

void subscribe_skipped_data(Observers& observers, bool follows_arrays) {
  if (follows_arrays) observers.subscribe(follow_access);
  observers.subscribe(follow_transfer);
}

void before_launch_on_skipped_data(Launch& launch) {
  const DataDependence& dependence = data_dependence(launch.device, launch.kernel);
  launch.state.get<ArraysOfLaunch>().dependence = &dependence;
  if (dependence.is_present) end_checks(launch.device);
}

void after_skipped_call(Device& device) {
  SkippedData& data = device.state.get<SkippedData>();
  if (!data.first_after_cut) data.first_after_cut = device.log.findings().size();
  end_checks(device);
}

void after_launch_on_skipped_data(Launch& launch, bool ran_whole) {
  constexpr std::uint64_t sector_bytes = 32;
  Device& device = launch.device;
  SkippedData& data = device.state.get<SkippedData>();
  if (!data.first_after_cut) data.first_after_cut = device.log.findings().size();
  const DataDependence& dependence = data_dependence(device, launch.kernel);
  const ArraysOfLaunch& arrays = launch.state.get<ArraysOfLaunch>();
  for (Region* region : arrays.written) {
    if (ran_whole && !arrays.reads_incomplete) {
      if (!dependence.reads_global && launch.work.global_sectors * sector_bytes >= region->size)
        data.incomplete.erase(region);
    } else if (data.incomplete.insert_or_assign(region, dependence.is_present).second && !region->freed) {
      // What is missing then reads as zero, which is harmless as an index, and not as garbage.
      region->validity.set(0, region->size, ByteState::defined);
    }
  }
  if (data.first_untrusted) {
    device.fault = DeviceFault::none;
  } else if (host_sees_results(launch)) {
    end_checks(device);
  }
}

void end_checks(Device& device) {
  SkippedData& data = device.state.get<SkippedData>();
  if (!data.first_untrusted) data.first_untrusted = device.log.findings().size();
  if (device.job.sampling == Sampling::over_budget) throw RunStopped{};
}

void drop_findings_on_skipped_data(Device& device, std::vector<Finding>& findings) {
  const SkippedData& data = device.state.get<SkippedData>();
  if (!data.first_after_cut) return;
  std::vector<Finding> kept;
  for (std::size_t index = 0; index < findings.size(); ++index) {
    const bool is_trusted =
        index < data.first_untrusted.value_or(findings.size()) && !may_follow_from_skipping(findings[index]);
    // A task's estimate blames nobody for a block that is too long, but must know of it.
    const bool is_too_long =
        device.job.sampling == Sampling::at_once && findings[index].kind == FindingKind::timeout;
    if (index < *data.first_after_cut || is_trusted || is_too_long ||
        group_of(findings[index].kind) == FindingGroup::grader)
      kept.push_back(std::move(findings[index]));
  }
  findings = std::move(kept);
}

bool depends_on_skipped_data(Launch& launch) {
  return launch.state.get<ArraysOfLaunch>().is_decided_by_skipped;
}

bool host_depends_on_skipped_data(Device& device) {
  return device.state.get<SkippedData>().decides_on_host;
}

}  // namespace warpgrade::sim
