// Finds the work that carries the input to the answer, which is all that a task's rules count. A kernel,
// copy, shared array or shuffle that is only there to be counted, or that checks the answer, is left out.
#pragma once

#include <optional>
#include <unordered_map>

#include "evidence/trace.hpp"
#include "simulator/flow/slice.hpp"
#include "simulator/machine/events.hpp"

namespace warpgrade::sim {

// Where a run's input starts and where its answer must end up.
struct Endpoints {
  std::set<Storage> inputs;
  std::set<Storage> outputs;
  bool prints_answer = false;
};

// One call of the entry, or one whole program. It lives in the device's ObserverState.
class DataFlow {
 public:
  // Makes it record what launches and transfers do.
  static void subscribe(Observers& observers);

  // `configuration` holds the launch's counters that no instruction has.
  void add_launch(Launch& launch, const Counters& configuration);
  void add_transfer(const TransferAccess& access);
  // Data has moved in a way that cannot be followed, so no contribution will be found.
  void give_up();

  // All that a library's call writes may come from all that it reads.
  void add_library_call(const Operation& operation, std::set<Storage> from, Storage to,
                        const Counters& counters);

  struct Contribution {
    Trace trace;  // with launches merged, and as yet without operations
    std::set<const Operation*> operations;
  };
  // Nothing if the run is too varied to analyse, in which case all of it counts.
  std::optional<Contribution> find_contribution(const Endpoints& endpoints) const;

 private:
  // Launches of a kernel that used the same storage in the same way, as those of a loop do.
  struct LaunchGroup {
    CountsByRoutine counts;
    Counters configuration;
    std::vector<const Operation*> operations;
  };
  struct Copy {
    std::optional<Storage> from;  // a memset has none
    Storage to = host_storage;
    std::size_t position = 0;  // among all launches and copies
  };
  struct LibraryCalls {
    Counters counters;
    std::vector<const Operation*> operations;
  };
  class Analysis;

  std::map<std::pair<const Routine*, StorageUses>, LaunchGroup> launches_;
  std::unordered_map<const Operation*, Copy> copies_;
  std::map<std::pair<std::set<Storage>, Storage>, LibraryCalls> library_calls_;  // by sources and target
  std::size_t steps_ = 0;
  std::size_t last_launch_ = 0;
  std::size_t recorded_instructions_ = 0;
};

}  // namespace warpgrade::sim
