#include "simulator/profiler/profiler.hpp"

#include "simulator/machine/access.hpp"
#include "simulator/profiler/observation.hpp"
#include "simulator/profiler/request_shape.hpp"
#include "simulator/ptx/fat_binary.hpp"

namespace warpgrade::sim {
namespace {

// Replaying takes time, so it is limited. The first requests of every instruction are replayed all the same.
constexpr std::size_t most_visits_in_block = 1 << 16;
constexpr std::size_t most_visits_in_launch = 1 << 19;
constexpr unsigned requests_always_replayed = 32;
// The L1 cache looks up this many lines at a time.
constexpr unsigned tags_in_pass = 4;

struct ProfiledBlock {
  ReuseTrace trace;
  std::optional<bool> is_traced;
  std::vector<std::uint64_t> instructions_at_barrier;  // by warp
  double time = 0;
};

struct ProfiledWarp {
  std::vector<unsigned> requests;  // by the number of the traffic
};

struct KeptMachineCode {
  MachineFunctions functions;
};

const MachineFunction* machine_code_of(Device& device, const Routine& routine) {
  const MachineFunctions& functions = device.state.get<KeptMachineCode>().functions;
  const auto found = functions.find(routine.syntax->name);
  return found == functions.end() ? nullptr : &found->second;
}

void note_machine_code(ObservedStatement& statement, unsigned ptx_line, const MachineFunction& function) {
  statement.is_merged_away = true;
  for (const MachineInstruction& at : function.code) {
    if (at.ptx_line != ptx_line) continue;
    statement.is_merged_away &= at.pipeline != Pipeline::memory;
    if (at.role == MachineRole::shared_access)
      statement.shared_width = std::max<unsigned>(statement.shared_width, at.width);
    if (at.role == MachineRole::shared_increment || at.role == MachineRole::shared_swap)
      statement.shared_atomic = at.role;
    statement.combines_lanes |= at.role == MachineRole::vote;
  }
}

ObservedStatement& statement_of(Warp& warp, const Instruction& instruction, LaunchObservation& seen) {
  ObservedStatement*& known = seen.by_instruction[&instruction];
  if (known != nullptr) return *known;
  const Routine& routine = *warp.frame().routine;
  const std::vector<std::uint32_t>& starts = routine.statement_starts;
  const std::size_t index = std::ranges::upper_bound(starts, instruction.number) - starts.begin() - 1;
  known = &seen.statements[{&routine, index}];
  const MachineFunction* function = machine_code_of(warp.device, routine);
  if (function == nullptr) function = machine_code_of(warp.device, warp.launch.kernel);
  if (function != nullptr && index < routine.syntax->body.size())
    note_machine_code(*known, routine.syntax->body[index].line, *function);
  return *known;
}

ObservedTraffic& traffic_of(ObservedStatement& statement, const Region& region, AccessKind kind,
                            LaunchObservation& seen) {
  const bool is_local = region.kind == RegionKind::local;
  const auto [named, is_new] =
      seen.array_numbers.try_emplace(is_local ? nullptr : &region, seen.arrays.size());
  if (is_new) {
    const bool on_host = region.kind == RegionKind::pinned || region.kind == RegionKind::registered;
    seen.arrays.emplace_back(ArrayUse{.on_host = on_host, .is_local = is_local});
  }
  const std::size_t array = named->second;
  for (ObservedTraffic& traffic : statement.traffic) {
    if (traffic.all.array == array && traffic.all.kind == kind) return traffic;
  }
  return statement.traffic.emplace_back(ObservedTraffic{{array, kind}, {array, kind}, seen.traffic_count++});
}

void profile_shared(const Access& access, ObservedStatement& statement) {
  if (access.instruction.role != Role::atomic) {
    if (statement.is_merged_away) return;
    const unsigned width = std::max(access.width, statement.shared_width);
    const BankPasses passes =
        width <= 4 && access.pattern != Pattern::scattered
            ? BankPasses{1, 1}
            : count_bank_passes(access.offsets, access.lanes, width,
                                access.writes() ? BankUse::plain : BankUse::shared_load);
    ++statement.shared_requests;
    statement.shared_passes += passes.taken;
    statement.shared_conflicts += passes.taken - passes.needed;
    return;
  }
  const bool takes_turns =
      statement.shared_atomic != MachineRole::shared_increment && !statement.combines_lanes;
  const BankPasses passes = count_bank_passes(access.offsets, access.lanes, access.width,
                                              takes_turns ? BankUse::atomic : BankUse::plain);
  statement.shared_atomic_passes += passes.taken;
  statement.shared_atomic_conflicts += passes.taken - passes.needed;
}

// A GPU interleaves the stacks of a warp's lanes word by word.
Offsets interleave_stacks(const Access& access) {
  constexpr std::uint32_t most_stack_bytes = 1 << 20;
  const std::uint32_t unit = std::max(access.width, 4U);
  const std::uint32_t stack_bytes = std::min(access.warp.frame().stack_end(), most_stack_bytes);
  Offsets offsets{};
  for (const unsigned lane : EachLane(access.lanes)) {
    const auto own = static_cast<std::uint32_t>(access.offsets[lane] - access.warp.stack.offset_of(lane, 0));
    offsets[lane] = access.warp.first_thread * stack_bytes + (own / unit * warp_size + lane) * unit;
  }
  return offsets;
}

void trace_request(Warp& warp, ObservedTraffic& traffic, std::span<const std::uint32_t> sorted,
                   LaunchObservation& seen) {
  ProfiledBlock& block = warp.block.state.get<ProfiledBlock>();
  if (!block.is_traced) block.is_traced = seen.visits_replayed < most_visits_in_launch;
  if (!*block.is_traced) return;
  std::vector<unsigned>& requests = warp.state.get<ProfiledWarp>().requests;
  requests.resize(seen.traffic_count);
  const unsigned number = warp.first_thread / warp_size;
  const std::size_t visits = block.trace.visits_by(number);
  if (requests[traffic.number]++ >= requests_always_replayed &&
      visits * warp.block.warps().size() >= most_visits_in_block)
    return;
  block.trace.add(number, traffic.replayed, sorted);
  seen.visits_replayed += block.trace.visits_by(number) - visits;
}

void profile_global(const Access& access, ObservedStatement& statement, LaunchObservation& seen) {
  const bool is_atomic = access.instruction.role == Role::atomic;
  const AccessKind plain = access.writes() ? AccessKind::store : AccessKind::load;
  ObservedTraffic& traffic =
      traffic_of(statement, *access.region, is_atomic ? AccessKind::atomic : plain, seen);
  const Offsets offsets =
      access.region->kind == RegionKind::local ? interleave_stacks(access) : access.offsets;
  Offsets room;
  std::span<const std::uint32_t> sorted = sorted_offsets(offsets, access.lanes, room);
  if (is_atomic && statement.combines_lanes && sorted.front() == sorted.back()) sorted = sorted.first(1);
  const unsigned sectors = count_units(sorted, sector_size);
  const unsigned lines = count_units(sorted, cache_line_size);
  GlobalTraffic& all = traffic.all;
  ++all.requests;
  all.bytes += count_units(sorted, 1) * access.width;
  all.sectors += sectors;
  all.cache_lines += lines;
  all.passes += lines == 1 && access.width <= 4
                    ? 1
                    : std::max(count_bank_passes(offsets, access.lanes, access.width, BankUse::plain).taken,
                               (lines + tags_in_pass - 1) / tags_in_pass);
  if (lines > 2 && is_irregular(offsets, access.lanes)) all.irregular += sectors;
  ArrayObservation& array = seen.arrays[all.array];
  const std::uint64_t block = access.warp.block.number();
  array.note_access(block, sorted.front(), sorted.back() + access.width);
  if (is_atomic) all.updates += array.note_atomics(block, sorted, ptx::is_float(access.instruction.type));
  trace_request(access.warp, traffic, sorted, seen);
}

void profile_access(const Access& access) {
  const Region& region = *access.region;
  const bool is_argument = region.kind == RegionKind::local && access.instruction.flag;
  if (region.kind == RegionKind::parameters || is_argument) return;
  LaunchObservation& seen = access.warp.launch.state.get<LaunchObservation>();
  ObservedStatement& statement = statement_of(access.warp, access.instruction, seen);
  if (region.is_shared()) {
    profile_shared(access, statement);
  } else if (region.kind == RegionKind::constant) {
    Offsets room;
    ++statement.constant_requests;
    statement.constant_addresses += count_units(sorted_offsets(access.offsets, access.lanes, room), 1);
  } else {
    profile_global(access, statement, seen);
  }
}

// The event has no addresses. Textures are taken to be read as they are meant to be, by neighbours together.
void profile_texture_fetch(const TextureFetch& event) {
  constexpr double texels_in_pass = 4;
  constexpr double miss_rate = 0.25;
  constexpr double texel_bytes = 4;
  LaunchObservation& seen = event.warp.launch.state.get<LaunchObservation>();
  ObservedStatement& statement = statement_of(event.warp, event.instruction, seen);
  ObservedTraffic& traffic = traffic_of(statement, event.region, AccessKind::load, seen);
  const double bytes = texel_bytes * lane_count(event.lanes);
  traffic.all += {.requests = 1,
                  .bytes = bytes,
                  .sectors = bytes / sector_size,
                  .cache_lines = bytes / cache_line_size,
                  .passes = lane_count(event.lanes) / texels_in_pass};
  traffic.replayed.requests = traffic.replayed.sectors = 1;
  traffic.replayed.cold_requests = traffic.replayed.new_sectors = miss_rate;
  traffic.replayed.new_lines = miss_rate / 2;
  seen.arrays[traffic.all.array].note_access(event.warp.block.number(), 0,
                                             static_cast<std::uint32_t>(event.region.size));
}

// Returns the instructions of the average warp so far.
double end_phase(Block& block) {
  ProfiledBlock& profiled = block.state.get<ProfiledBlock>();
  profiled.trace.replay();
  profiled.instructions_at_barrier.resize(block.warps().size());
  std::uint64_t longest = 0;
  std::uint64_t all = 0;
  for (Warp& warp : block.warps()) {
    const std::uint64_t run = warp.instructions_run().most();
    std::uint64_t& before = profiled.instructions_at_barrier[warp.first_thread / warp_size];
    longest = std::max(longest, run - std::exchange(before, run));
    all += run;
  }
  profiled.time += static_cast<double>(longest);
  return static_cast<double>(all) / static_cast<double>(block.warps().size());
}

void profile_barrier(const BarrierRelease& event) {
  end_phase(event.block);
}

void profile_block_end(const BlockEnd& event) {
  LaunchObservation& seen = event.block.launch.state.get<LaunchObservation>();
  seen.warp_time += end_phase(event.block);
  const ProfiledBlock& block = event.block.state.get<ProfiledBlock>();
  ++seen.blocks;
  seen.block_time += block.time;
  seen.longest_block = std::max(seen.longest_block, block.time);
  std::vector<std::vector<std::uint32_t>> bursts = block.trace.bursts(seen.arrays.size());
  for (std::size_t array = 0; array < bursts.size(); ++array)
    seen.arrays[array].note_bursts(event.block.number(), std::move(bursts[array]));
}

void start_profile(const LaunchStart& event) {
  event.launch.run_in_order();
}

}  // namespace

bool keeps_machine_code(const Device& device) {
  return device.job.sampling >= Sampling::when_long;
}

void keep_machine_code(Device& device, std::string_view fat_binary) {
  const ptx::Cubin cubin = ptx::extract_cubin(fat_binary);
  device.state.get<KeptMachineCode>().functions.merge(
      read_cubin(std::string(cubin.bytes), cubin.architecture));
}

void subscribe_profiler(Observers& observers) {
  observers.subscribe(start_profile);
  observers.subscribe(profile_access);
  observers.subscribe(profile_texture_fetch);
  observers.subscribe(profile_barrier);
  observers.subscribe(profile_block_end);
}

LaunchProfile profile_launch(Launch& launch, double scale) {
  const LaunchObservation& seen = launch.state.get<LaunchObservation>();
  const Dim3& grid = launch.operation.grid;
  LaunchProfile profile{.name = std::string(launch.operation.name),
                        .symbol = launch.kernel.syntax->name,
                        .grid = {grid.x, grid.y, grid.z},
                        .threads = launch.threads,
                        .shared_bytes = static_cast<unsigned>(launch.dynamic_shared_bytes)};
  double stack_bytes = 0;
  if (const MachineFunction* function = machine_code_of(launch.device, launch.kernel)) {
    profile.registers = function->registers;
    profile.shared_bytes += function->shared_bytes;
    profile.architecture = function->architecture;
    stack_bytes = static_cast<double>(function->stack_bytes) * launch.threads;
  }
  if (seen.warp_time > 0) {
    profile.slowest_warp = seen.block_time / seen.warp_time;
    profile.slowest_block = seen.longest_block * seen.blocks / seen.block_time;
  }
  for (const ArrayObservation& array : seen.arrays) profile.arrays.push_back(array.conclude(grid, scale));
  profile.arrays.push_back(
      {.bytes = stack_bytes * profile.blocks(), .block_bytes = stack_bytes, .is_local = true});
  profile.lines =
      work_by_line(launch, seen, launch.device.state.get<KeptMachineCode>().functions, seen.arrays.size());
  for (LineWork& line : profile.lines) line *= scale;
  return profile;
}

}  // namespace warpgrade::sim
