#include "simulator/flow/data_flow.hpp"

#include <algorithm>
#include <functional>

#include "simulator/machine/access.hpp"
#include "simulator/machine/launch.hpp"
#include "simulator/machine/transfer.hpp"

namespace warpgrade::sim {
namespace {

// Each takes 200 bytes, and the analysis some passes over it.
constexpr std::size_t most_recorded_instructions = 200'000;

struct UsesOfLaunch {
  StorageUses uses;
};

struct UsesOfWorker {
  StorageUses uses;
  // An instruction nearly always uses the storage that it used last, so this cache spares the map.
  std::array<std::pair<const Instruction*, Word>, 512> recent{};
};

[[gnu::noinline]] void note_new_use(UsesOfWorker& worker, const Instruction& instruction,
                                    const Region& region) {
  worker.recent[instruction.number % worker.recent.size()] = {&instruction, region.base};
  worker.uses[&instruction].insert(Storage::of(region));
}

void note_use(Warp& warp, const Instruction& instruction, const Region& region) {
  auto& worker = warp.block.worker.state.get<UsesOfWorker>();
  if (worker.recent[instruction.number % worker.recent.size()] != std::pair(&instruction, region.base))
    note_new_use(worker, instruction, region);
}

void gather_uses(const WorkerEnd& event) {
  StorageUses& uses = event.worker.launch.state.get<UsesOfLaunch>().uses;
  for (auto& [instruction, used] : event.worker.state.get<UsesOfWorker>().uses) uses[instruction].merge(used);
}

}  // namespace

void DataFlow::subscribe(Observers& observers) {
  observers.subscribe<Access>(
      [](const Access& access) { note_use(access.warp, access.instruction, *access.region); });
  observers.subscribe<TextureFetch>(
      [](const TextureFetch& fetch) { note_use(fetch.warp, fetch.instruction, fetch.region); });
  observers.subscribe(gather_uses);
  observers.subscribe<TransferAccess>([](const TransferAccess& access) {
    access.transfer.device.state.get<DataFlow>().add_transfer(access);
  });
}

void DataFlow::add_launch(Launch& launch, const Counters& configuration) {
  last_launch_ = ++steps_;
  if (recorded_instructions_ > most_recorded_instructions) return;
  LaunchGroup& group = launches_[{&launch.kernel, std::move(launch.state.get<UsesOfLaunch>().uses)}];
  group.configuration.merge(configuration);
  group.operations.push_back(&launch.operation);
  for (const auto& [routine, counts] : launch.counts) {
    const auto [entry, is_new] = group.counts.try_emplace(routine, counts.size());
    if (is_new) recorded_instructions_ += counts.size();
    for (std::size_t index = 0; index < counts.size(); ++index) {
      InstructionCounts& sums = entry->second[index];
      std::ranges::transform(sums, counts[index], sums.begin(), std::plus());
    }
  }
}

void DataFlow::add_library_call(const Operation& operation, std::set<Storage> from, Storage to,
                                const Counters& counters) {
  last_launch_ = ++steps_;
  LibraryCalls& alike = library_calls_[{std::move(from), to}];
  alike.counters.merge(counters);
  alike.operations.push_back(&operation);
}

void DataFlow::give_up() {
  recorded_instructions_ = most_recorded_instructions + 1;
}

// An end of a copy for which there is no event is in pageable memory.
void DataFlow::add_transfer(const TransferAccess& access) {
  const Operation& operation = access.transfer.operation;
  if (operation.kind == OperationKind::library_call) return;
  const auto [entry, is_new] = copies_.try_emplace(&operation);
  Copy& copy = entry->second;
  if (is_new) {
    copy.position = ++steps_;
    if (operation.kind == OperationKind::copy) copy.from = host_storage;
  }
  if (access.writes) {
    copy.to = Storage::of(access.region);
  } else {
    copy.from = Storage::of(access.region);
  }
}

// The host's code is not seen, so whatever reaches the host may go into anything that later leaves it: an
// upload, a launch's arguments, or pinned and managed memory.
class DataFlow::Analysis {
 public:
  Analysis(const DataFlow& flow, const Endpoints& endpoints)
      : flow_(flow), endpoints_(endpoints), facts_{endpoints.inputs, endpoints.outputs} {
    last_use_of_host_ = flow.last_launch_;
    for (const auto& [key, group] : flow.launches_) {
      slices_.emplace_back(group.counts, key.second, endpoints.prints_answer);
      for (const auto& [instruction, used] : key.second) {
        for (const Storage storage : used)
          note_storage(storage, instruction->role == Role::store || instruction->role == Role::atomic);
      }
    }
    for (const auto& [operation, copy] : flow.copies_) {
      note_storage(copy.to, true);
      if (copy.from) note_storage(*copy.from, false);
      if (copy.from && copy.from->scope != Storage::Scope::device)
        last_use_of_host_ = std::max(last_use_of_host_, copy.position);
    }
    for (const auto& [operation, copy] : flow.copies_) {
      if (copy.from) edges_.emplace(*copy.from, destination_of(copy));
    }
    for (const auto& [ends, calls] : flow.library_calls_) {
      note_storage(ends.second, true);
      for (const Storage source : ends.first) {
        note_storage(source, false);
        edges_.emplace(source, ends.second);
      }
    }
  }

  Contribution run() {
    for (std::size_t known = 0; known != facts_.size();) {
      known = facts_.size();
      propagate();
    }
    // Where no launch carries any input, the input is the scalars, and all that leads to the answer counts.
    const bool needs_input =
        std::ranges::any_of(slices_, &LaunchSlices::carries_input) || library_carries_input();
    Contribution found;
    auto slices = slices_.begin();
    for (const auto& [key, group] : flow_.launches_) {
      const LaunchSlices& own = *slices++;
      if (!(needs_input ? own.carries_input() : own.reaches_answer())) continue;
      KernelProfile& merged = found.trace.launches.emplace_back();
      merged.counters = own.count_contributing(needs_input);
      merged.counters.merge(group.configuration);
      found.operations.insert(group.operations.begin(), group.operations.end());
    }
    add_library_calls(found, needs_input);
    for (const auto& [operation, copy] : flow_.copies_) {
      const bool is_upload = copy.from && copy.from->scope != Storage::Scope::device;
      const bool has_input = is_upload || (copy.from && facts_.from_input.contains(*copy.from));
      if (facts_.to_answer.contains(destination_of(copy)) && (has_input || !needs_input) &&
          !returns_input_to_host(copy))
        found.operations.insert(operation);
    }
    return found;
  }

 private:
  bool library_carries_input() const {
    return std::ranges::any_of(flow_.library_calls_, [&](const auto& entry) {
      return facts_.to_answer.contains(entry.first.second) && any_from_input(entry.first.first);
    });
  }

  bool any_from_input(const std::set<Storage>& sources) const {
    return std::ranges::any_of(sources, [&](Storage source) { return facts_.from_input.contains(source); });
  }

  void add_library_calls(Contribution& found, bool needs_input) const {
    for (const auto& [ends, calls] : flow_.library_calls_) {
      if (!facts_.to_answer.contains(ends.second) || (needs_input && !any_from_input(ends.first))) continue;
      found.trace.launches.emplace_back().counters = calls.counters;
      found.operations.insert(calls.operations.begin(), calls.operations.end());
    }
  }

  void note_storage(Storage storage, bool written) {
    if (written) written_.insert(storage);
    if (storage.scope != Storage::Scope::mapped) return;
    edges_.emplace(storage, host_storage);
    edges_.emplace(host_storage, storage);
  }

  Storage destination_of(const Copy& copy) const {
    return copy.to == host_storage && copy.position > last_use_of_host_ ? final_host_storage : copy.to;
  }

  // As a program does to check its answer. If it computes the answer so, that is for not-on-device to judge.
  bool returns_input_to_host(const Copy& copy) const {
    return copy.from && copy.from->scope == Storage::Scope::device &&
           copy.to.scope != Storage::Scope::device && endpoints_.inputs.contains(*copy.from) &&
           !written_.contains(*copy.from);
  }

  void propagate() {
    for (LaunchSlices& slices : slices_) {
      slices.propagate(facts_);
      if (slices.reaches_answer()) facts_.to_answer.insert(host_storage);
    }
    for (const auto& [from, to] : edges_) {
      if (facts_.from_input.contains(from)) facts_.from_input.insert(to);
      if (facts_.to_answer.contains(to)) facts_.to_answer.insert(from);
    }
  }

  const DataFlow& flow_;
  const Endpoints& endpoints_;
  StorageFacts facts_;
  std::vector<LaunchSlices> slices_;  // in the order of the groups
  std::set<std::pair<Storage, Storage>> edges_ = {{host_storage, final_host_storage}};
  std::set<Storage> written_;
  std::size_t last_use_of_host_ = 0;
};

std::optional<DataFlow::Contribution> DataFlow::find_contribution(const Endpoints& endpoints) const {
  if (recorded_instructions_ > most_recorded_instructions) return std::nullopt;
  return Analysis(*this, endpoints).run();
}

}  // namespace warpgrade::sim
