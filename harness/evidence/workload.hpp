// All that a run asks of a GPU: its launches and copies, and what each waits for. It names no card, and an
// estimate is a pure function of it and a card's description.
#pragma once

#include "evidence/estimate.hpp"
#include "evidence/launch_profile.hpp"

namespace warpgrade {

// A call of a library such as cuBLAS, whose kernels the simulator never sees.
struct TunedWork {
  double flops = 0;
  double bytes = 0;
  Pipeline pipeline = Pipeline::fp32;
};

struct ProfiledLaunch {
  LaunchProfile profile;
  double blocks_simulated = 0;
  std::vector<EstimateDoubt> doubts;
  std::optional<TunedWork> library_call;  // the profile then has only a name
};

enum class WorkloadStepKind : std::uint8_t { launch, pinned_copy, pageable_copy, memset };

struct WorkloadStep {
  WorkloadStepKind kind = WorkloadStepKind::launch;
  Engine engine = Engine::compute;
  double amount = 0;               // the bytes of a copy or memset, or the blocks of a launch
  std::size_t launch = 0;          // in Workload::launches; launches that are alike share one
  std::vector<std::size_t> after;  // earlier steps
};

struct Workload {
  std::vector<ProfiledLaunch> launches;
  std::vector<WorkloadStep> steps;
  std::vector<EstimateDoubt> doubts;  // those of no one launch
  std::uint64_t allocations = 0;      // in a call of a task's entry, whose time includes them
};

std::string encode_workload(const Workload& workload);
// Empty text is an empty workload. Throws GraderFault if the text is damaged.
Workload decode_workload(std::string_view text);

}  // namespace warpgrade
