// Adds up, for each source line, the machine instructions that ran and the accesses that were seen.

#include "simulator/profiler/observation.hpp"
#include "simulator/profiler/schedule.hpp"

namespace warpgrade::sim {
namespace {

// A statement of PTX, with its machine instructions that move data.
struct StatementWork {
  const ptx::Statement* syntax = nullptr;
  const Instruction* instruction = nullptr;  // the last that it was decoded to
  const ObservedStatement* seen = nullptr;
  LineWork* line = nullptr;
  double count = 0;
  double lanes = warp_size;  // that are active, on average

  double shared_requests = 0;  // a load of matrices counts once for each
  double global_requests = 0;
  double constant_requests = 0;
  double waits = 0;
  std::size_t batch = 0;
  double batch_count = 0;
};

using StatementsByLine = std::map<unsigned, StatementWork*>;

bool is_one_of(const std::string& opcode, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, opcode) != names.end();
}

PtxRuns::Form form_of(const StatementWork& statement) {
  const std::string& opcode = statement.syntax->opcode;
  if (opcode == "call") return PtxRuns::Form::call;
  if (is_one_of(opcode, {"wmma", "mma"})) return PtxRuns::Form::compound;
  const Type type = statement.instruction->type;
  if (ptx::is_float(type) && is_one_of(opcode, {"div", "rcp", "sqrt", "rsqrt"}))
    return PtxRuns::Form::guarded;
  if (type >= Type::f32 && is_one_of(opcode, {"add", "sub", "mul", "fma"})) return PtxRuns::Form::single;
  const bool takes_two_words =
      !ptx::is_float(type) && ptx::bytes_of(type) == 8 && !is_one_of(opcode, {"ld", "st", "div", "rem"});
  return takes_two_words ? PtxRuns::Form::compound : PtxRuns::Form::simple;
}

// One instruction in place of those that ptxas would make, for code that came without any.
MachineInstruction stand_in_for(const StatementWork& statement) {
  const Instruction& at = *statement.instruction;
  const std::string& opcode = statement.syntax->opcode;
  MachineInstruction made{.pipeline = Pipeline::integer, .stall = 3, .ptx_line = statement.syntax->line};
  if (at.role == Role::load || at.role == Role::store || at.role == Role::atomic) {
    made.pipeline = Pipeline::memory;
    made.role = at.space == Space::shared ? MachineRole::shared_access : MachineRole::global_load;
    if (at.space == Space::param || at.space == Space::constant) made.role = MachineRole::arithmetic;
    if (at.role == Role::load) made.result_scoreboard = 0;
  } else if (is_one_of(opcode, {"div", "rem", "rcp", "sqrt", "rsqrt", "sin", "cos", "ex2", "lg2"})) {
    made.pipeline = Pipeline::special;
  } else if (ptx::is_float(at.type)) {
    made.pipeline = at.type == Type::f64 ? Pipeline::fp64 : Pipeline::fp32;
    made.flops = opcode == "fma" ? 2 : 1;
  }
  if (at.role == Role::barrier) made.role = MachineRole::barrier;
  if (made.flops > 0 || at.role >= Role::store) made.awaited_scoreboards = 1;
  return made;
}

double tensor_slowness(Type type) {
  constexpr double of_doubles = 16;
  return type == Type::f64 ? of_doubles : ptx::bytes_of(type) / 2.0;
}

GlobalTraffic with_reuse(const ObservedTraffic& seen) {
  GlobalTraffic traffic = seen.all;
  const ReuseTally& replayed = seen.replayed;
  if (replayed.sectors == 0) {
    traffic.cold_requests = traffic.requests;
    traffic.new_sectors = traffic.sectors;
    traffic.new_lines = traffic.cache_lines;
    traffic.new_bursts = std::max(traffic.cache_lines, traffic.sectors / 2);
    return traffic;
  }
  const double factor = traffic.sectors / replayed.sectors;
  traffic.cold_requests = traffic.requests * replayed.cold_requests / replayed.requests;
  traffic.new_sectors = factor * replayed.new_sectors;
  traffic.new_lines = factor * replayed.new_lines;
  traffic.new_bursts = factor * replayed.new_bursts;
  for (const double sectors : replayed.reuse) traffic.reuse.push_back(factor * sectors);
  while (!traffic.reuse.empty() && traffic.reuse.back() == 0) traffic.reuse.pop_back();
  return traffic;
}

void add_traffic(LineWork& line, const GlobalTraffic& traffic) {
  for (GlobalTraffic& known : line.traffic) {
    if (known.array != traffic.array || known.kind != traffic.kind || known.batch != traffic.batch) continue;
    known += traffic;
    return;
  }
  line.traffic.push_back(traffic);
}

class LineAccounts {
 public:
  LineAccounts(Launch& launch, const LaunchObservation& seen, std::size_t spills)
      : launch_(launch), seen_(seen), spills_(spills) {
    // The order of addresses must not reach the profile.
    for (const auto& counted : launch.counts) routines_.push_back(counted.first);
    std::ranges::sort(routines_, {}, [&](const Routine* routine) {
      return std::pair<bool, std::string_view>(routine != &launch.kernel, routine->syntax->name);
    });
    for (const Routine* routine : routines_) open_statements(*routine);
  }

  std::vector<LineWork> settle(const MachineFunctions& machine) {
    const bool has_machine_code = machine.contains(launch_.kernel.syntax->name);
    for (const Routine* routine : routines_) {
      const auto function = machine.find(routine->syntax->name);
      if (!has_machine_code) {
        count_stand_ins(*routine);
      } else if (function != machine.end()) {
        count_function(*routine, function->second, machine);
      }
    }
    for (const Routine* routine : routines_) {
      for (const StatementWork& statement : statements_[routine]) add_accesses(statement);
    }
    std::vector<LineWork> lines;
    for (auto& [place, line] : lines_) {
      std::tie(line.file, line.line) = place;
      if (line.active_lanes > 0 || !line.traffic.empty()) lines.push_back(std::move(line));
    }
    return lines;
  }

 private:
  void open_statements(const Routine& routine) {
    const std::vector<InstructionCounts>& counts = launch_.counts.at(&routine);
    const auto count = [&](std::size_t number, Counter counter) {
      return static_cast<double>(counts[number][static_cast<std::size_t>(counter)]);
    };
    for (std::size_t index = 0; index < routine.syntax->body.size(); ++index) {
      const std::uint32_t first = routine.statement_starts[index];
      const std::uint32_t end = routine.statement_starts[index + 1];
      const std::vector<Place>& frames = launch_.device.locations[routine.code[first].location].frames;
      const Place place = frames.empty() ? Place{} : frames.front();
      StatementWork work{&routine.syntax->body[index], &routine.code[end - 1]};
      if (const auto found = seen_.statements.find({&routine, index}); found != seen_.statements.end())
        work.seen = &found->second;
      work.line = &lines_[{place.file, place.line}];
      for (std::uint32_t number = first; number < end; ++number) {
        const double runs = count(number, Counter::instructions);
        if (work.count == 0 && runs > 0) work.lanes = count(number, Counter::active_lanes) / runs;
        if (work.count == 0) work.count = runs;
        const double flops = 2 * count(number, Counter::tensor_multiply_adds);
        work.line->tensor_flops += flops;
        work.line->tensor_work += flops * tensor_slowness(routine.code[number].type);
      }
      statements_[&routine].push_back(work);
    }
  }

  void count_stand_ins(const Routine& routine) {
    std::vector<MachineInstruction> code;
    std::vector<MachineRuns> runs;
    StatementsByLine by_line;
    for (StatementWork& statement : statements_[&routine]) {
      if (is_one_of(statement.syntax->opcode, {"mov", "cvta"})) continue;
      code.push_back(stand_in_for(statement));
      runs.push_back({statement.count, static_cast<unsigned>(code.size())});
      by_line[runs.back().ptx_line] = &statement;
    }
    add_instructions(code, runs, by_line, 0);
  }

  // Without separate compilation, a kernel's code includes the functions that it calls.
  void count_function(const Routine& routine, const MachineFunction& function,
                      const MachineFunctions& machine) {
    StatementsByLine by_line;
    PtxRunsByLine ptx;
    const auto include = [&](const Routine* part) {
      for (StatementWork& statement : statements_[part]) {
        if (by_line.try_emplace(statement.syntax->line, &statement).second)
          ptx[statement.syntax->line] = {statement.count, form_of(statement)};
      }
    };
    include(&routine);
    for (const Routine* other : routines_) {
      if (&routine == &launch_.kernel && !machine.contains(other->syntax->name)) include(other);
    }
    const std::vector<StatementWork>& own = statements_[&routine];
    const double warps = own.empty() ? 0 : own.front().count;
    add_instructions(function.code, infer_machine_runs(function.code, warps, ptx), by_line,
                     function.stack_bytes);
  }

  void add_instructions(std::span<const MachineInstruction> code, std::span<const MachineRuns> runs,
                        const StatementsByLine& by_line, unsigned stack_bytes) {
    if (by_line.empty()) return;
    const std::vector<MachineDelay> delays = schedule_alone(code, runs);
    StatementWork* statement = by_line.begin()->second;
    for (std::size_t index = 0; index < code.size(); ++index) {
      const double count = runs[index].count;
      if (count == 0) continue;
      if (const auto found = by_line.find(runs[index].ptx_line); found != by_line.end())
        statement = found->second;
      const MachineInstruction& at = code[index];
      LineWork& line = *statement->line;
      line.issued[static_cast<std::size_t>(at.pipeline)] += count;
      line.active_lanes += count * statement->lanes;
      (at.pipeline == Pipeline::fp64 ? line.double_flops : line.flops) += count * statement->lanes * at.flops;
      line.dependent_cycles += delays[index].cycles;
      const bool is_local = at.role == MachineRole::local_load || at.role == MachineRole::local_store;
      if (is_local && (statement->seen == nullptr || statement->seen->traffic.empty())) {
        add_traffic(line, spill(at, runs[index], delays[index].waits, stack_bytes));
      } else {
        add_request(*statement, at, runs[index], delays[index].waits);
      }
    }
  }

  static void add_request(StatementWork& statement, const MachineInstruction& at, const MachineRuns& runs,
                          double waits) {
    if (at.role == MachineRole::barrier) statement.line->barriers += runs.count;
    if (at.role == MachineRole::shuffle) statement.line->shared_passes += runs.count;
    if (at.role == MachineRole::constant_load) statement.constant_requests += runs.count;
    if (at.role == MachineRole::matrix_load) statement.shared_requests += runs.count * at.width / 4;
    if (at.role == MachineRole::shared_access) statement.shared_requests += runs.count;
    if (at.role < MachineRole::global_load || at.role > MachineRole::local_store) return;
    statement.global_requests += runs.count;
    statement.waits += waits;
    if (runs.count > statement.batch_count) statement.batch = runs.basic_block;
    statement.batch_count = std::max(statement.batch_count, runs.count);
  }

  // A warp comes back to a spilled register once the block has gone through the others.
  GlobalTraffic spill(const MachineInstruction& at, const MachineRuns& runs, double waits,
                      unsigned stack_bytes) const {
    const double bytes = runs.count * at.width * warp_size;
    GlobalTraffic traffic{.array = spills_,
                          .kind = at.role == MachineRole::local_load ? AccessKind::load : AccessKind::store,
                          .requests = runs.count,
                          .bytes = bytes,
                          .sectors = bytes / sector_size,
                          .cache_lines = bytes / cache_line_size,
                          .passes = bytes / cache_line_size,
                          .batch = runs.basic_block,
                          .waits = waits};
    const std::size_t lines = std::size_t{stack_bytes} * launch_.threads / cache_line_size;
    traffic.reuse.resize(std::clamp<std::size_t>(std::bit_width(lines / 2), 1, reuse_buckets));
    traffic.reuse.back() = traffic.sectors;
    return traffic;
  }

  // ptxas merges some accesses and keeps others in registers, so only a share of them are made.
  static void add_accesses(const StatementWork& statement) {
    if (statement.seen == nullptr) return;
    const ObservedStatement& seen = *statement.seen;
    LineWork& line = *statement.line;
    const auto share = [](double made, double asked) { return asked > 0 ? std::min(made / asked, 1.0) : 0; };
    const double shared = share(statement.shared_requests + statement.global_requests, seen.shared_requests);
    line.shared_passes += shared * seen.shared_passes;
    line.shared_conflicts += shared * seen.shared_conflicts;
    const bool swaps = seen.shared_atomic == MachineRole::shared_swap;
    (swaps ? line.shared_swaps : line.shared_atomic_passes) += seen.shared_atomic_passes;
    (swaps ? line.shared_swap_retries : line.shared_atomic_conflicts) += seen.shared_atomic_conflicts;
    line.constant_passes +=
        share(statement.constant_requests, seen.constant_requests) * seen.constant_addresses;
    double requests = 0;
    for (const ObservedTraffic& observed : seen.traffic) requests += observed.all.requests;
    for (const ObservedTraffic& observed : seen.traffic) {
      if (statement.global_requests == 0 && statement.instruction->space == Space::local) continue;
      GlobalTraffic traffic = with_reuse(observed);
      traffic.batch = statement.batch;
      traffic.waits =
          statement.waits * share(traffic.requests, std::max(requests, statement.global_requests));
      if (statement.instruction->role == Role::load && statement.syntax->opcode != "tex")
        traffic.passes *= share(statement.global_requests, requests);
      add_traffic(line, traffic);
    }
  }

  Launch& launch_;
  const LaunchObservation& seen_;
  std::size_t spills_;
  std::vector<const Routine*> routines_;  // the kernel first
  std::map<const Routine*, std::vector<StatementWork>> statements_;
  std::map<std::pair<std::string, int>, LineWork> lines_;
};

}  // namespace

std::vector<LineWork> work_by_line(Launch& launch, const LaunchObservation& seen,
                                   const MachineFunctions& machine, std::size_t spills) {
  return LineAccounts(launch, seen, spills).settle(machine);
}

}  // namespace warpgrade::sim
