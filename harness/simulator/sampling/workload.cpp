#include "simulator/sampling/workload.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "simulator/machine/transfer.hpp"
#include "simulator/profiler/profiler.hpp"
#include "simulator/sampling/data_dependence.hpp"
#include "simulator/sampling/skipped_data.hpp"

namespace warpgrade::sim {
namespace {

// Beyond this, a program is taken to wait for a result that skipped blocks will never give.
constexpr std::size_t most_workload_steps = 200'000;
// Of launches that are alike, the first so many are profiled, and as many again each time their number
// doubles.
constexpr std::uint64_t profiles_for_each_doubling = 16;

// The launches of one kernel with one size of block, and grids within a tenth of each other.
struct SimilarLaunches {
  using Key = std::tuple<const Routine*, unsigned, unsigned, std::size_t, long>;

  std::uint64_t count = 0;
  std::optional<std::size_t> latest;
  std::map<std::string, std::size_t> by_call;
};

struct WorkloadRecord {
  Workload workload;
  bool has_sampled = false;
  std::map<SimilarLaunches::Key, SimilarLaunches> similar;
  std::map<std::tuple<std::string_view, double, double>, std::size_t> library_calls;
  // For each stream, the steps by the numbers of their operations.
  std::map<unsigned, std::map<std::uint32_t, std::size_t>> steps_in_stream;
  // The copy whose step is the last, and what it has touched so far.
  const Operation* copy = nullptr;
  std::optional<RegionKind> source;
  std::optional<RegionKind> destination;
};

struct ProfileChoice {
  SimilarLaunches* similar = nullptr;
  std::string call;
  std::optional<std::size_t> earlier;
};

std::string call_of(const Launch& launch) {
  std::string call(reinterpret_cast<const char*>(launch.parameters.data), launch.parameters.size);
  const Dim3& grid = launch.operation.grid;
  for (const unsigned size : {grid.x, grid.y, grid.z}) call += " " + std::to_string(size);
  return call;
}

void add_step(Device& device, WorkloadStep step, const Operation& operation, const VectorClock& clock) {
  WorkloadRecord& record = device.state.get<WorkloadRecord>();
  if (record.workload.steps.size() == most_workload_steps) throw RunStopped{};
  for (const auto& [stream, steps] : record.steps_in_stream) {
    const auto later = steps.upper_bound(clock[stream]);
    if (later != steps.begin()) step.after.push_back(std::prev(later)->second);
  }
  // Steps that the others imply would make the record grow with the square of the streams.
  constexpr std::size_t most_awaited = 16;
  std::ranges::sort(step.after, std::greater());
  step.after.resize(std::min(step.after.size(), most_awaited));
  record.steps_in_stream[operation.stream][operation.number] = record.workload.steps.size();
  record.workload.steps.push_back(std::move(step));
  record.copy = nullptr;
}

// A side that is not known is pageable memory, which is no region.
bool is_host_side(std::optional<RegionKind> kind) {
  return !kind || kind == RegionKind::pinned || kind == RegionKind::registered;
}

void record_transfer(const TransferAccess& event) {
  const Operation& operation = event.transfer.operation;
  Device& device = event.transfer.device;
  WorkloadRecord& record = device.state.get<WorkloadRecord>();
  if (operation.bytes == 0 || operation.kind == OperationKind::library_call) return;
  if (record.copy != &operation) {
    add_step(device, {.kind = WorkloadStepKind::memset, .amount = static_cast<double>(operation.bytes)},
             operation, event.transfer.clock);
    record.copy = &operation;
    record.source = record.destination = std::nullopt;
  }
  if (operation.kind != OperationKind::copy) return;
  (event.writes ? record.destination : record.source) = event.region.kind;
  WorkloadStep& step = record.workload.steps.back();
  step.kind =
      record.source && record.destination ? WorkloadStepKind::pinned_copy : WorkloadStepKind::pageable_copy;
  step.engine = is_host_side(record.destination) ? Engine::download : Engine::compute;
  if (is_host_side(record.source)) step.engine = Engine::upload;
}

}  // namespace

void subscribe_workload(Observers& observers) {
  subscribe_profiler(observers);
  observers.subscribe(record_transfer);
}

bool needs_profile(Launch& launch, bool is_sampling) {
  const Operation& operation = launch.operation;
  const long grid_class = std::lround(10 * std::log(static_cast<double>(operation.grid.volume())));
  SimilarLaunches& similar = launch.device.state.get<WorkloadRecord>().similar[{
      &launch.kernel, launch.threads, operation.block.x, launch.dynamic_shared_bytes, grid_class}];
  ProfileChoice& choice = launch.state.get<ProfileChoice>() = {&similar, call_of(launch)};
  const auto same = similar.by_call.find(choice.call);
  if (same != similar.by_call.end() &&
      (is_sampling || !data_dependence(launch.device, launch.kernel).is_present)) {
    choice.earlier = same->second;
  } else if (const std::uint64_t count = similar.count++;
             count % std::bit_floor(std::max<std::uint64_t>(count / profiles_for_each_doubling, 1)) != 0) {
    choice.earlier = similar.latest;
  }
  return !choice.earlier;
}

void record_launch(Launch& launch, const LaunchSample& sample) {
  Device& device = launch.device;
  WorkloadRecord& record = device.state.get<WorkloadRecord>();
  std::vector<ProfiledLaunch>& launches = record.workload.launches;
  const ProfileChoice& choice = launch.state.get<ProfileChoice>();
  if (!choice.earlier) {
    const double done = std::max(static_cast<double>(launch.work.instructions), 1.0);
    ProfiledLaunch& profiled = launches.emplace_back();
    profiled.profile = profile_launch(launch, std::max(sample.projected_work(launch) / done, 1.0));
    profiled.blocks_simulated = static_cast<double>(sample.blocks_done());
    if (sample.is_uneven()) profiled.doubts.push_back(EstimateDoubt::uneven_blocks);
    if (sample.is_stuck()) profiled.doubts.push_back(EstimateDoubt::waiting_blocks);
    // Skipped blocks have launched no children.
    const bool lacks_siblings = launch.operation.parent != nullptr && record.has_sampled;
    if (depends_on_skipped_data(launch) || lacks_siblings)
      profiled.doubts.push_back(EstimateDoubt::skipped_input);
    choice.similar->latest = choice.similar->by_call[choice.call] = launches.size() - 1;
  }
  record.has_sampled |= sample.has_skipped();
  add_step(device,
           {.amount = static_cast<double>(launch.operation.grid.volume()),
            .launch = choice.earlier.value_or(launches.size() - 1)},
           launch.operation, launch.clock);
}

void record_library_call(Device& device, const Operation& operation, const VectorClock& clock,
                         const TunedWork& work) {
  WorkloadRecord& record = device.state.get<WorkloadRecord>();
  std::vector<ProfiledLaunch>& launches = record.workload.launches;
  const auto [known, is_new] =
      record.library_calls.try_emplace({operation.name, work.flops, work.bytes}, launches.size());
  if (is_new) launches.push_back({.profile = {.name = std::string(operation.name)}, .library_call = work});
  add_step(device, {.amount = 1, .launch = known->second}, operation, clock);
}

void record_allocation(Device& device) {
  ++device.state.get<WorkloadRecord>().workload.allocations;
}

Workload finish_workload(Device& device, const SimulatorReport& report) {
  Workload workload = std::move(device.state.get<WorkloadRecord>().workload);
  const bool lacks_launch = has_kind(report.findings, FindingKind::invalid_launch);
  if (report.stopped || report.device_failed || lacks_launch)
    workload.doubts.push_back(EstimateDoubt::unfinished);
  if (host_depends_on_skipped_data(device)) workload.doubts.push_back(EstimateDoubt::skipped_input);
  return workload;
}

}  // namespace warpgrade::sim
