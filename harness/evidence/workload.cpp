#include "evidence/workload.hpp"

#include <algorithm>

#include "evidence/estimate_json.hpp"
#include "evidence/json_fields.hpp"
#include "system/errors.hpp"

namespace warpgrade {

WARPGRADE_JSON_FIELDS(TunedWork, flops, bytes, pipeline)
WARPGRADE_JSON_FIELDS(ProfiledLaunch, profile, blocks_simulated, doubts, library_call)

// There may be very many steps, so each is a list without keys.
void to_json(Json& json, const WorkloadStep& step) {
  json = Json::array(
      {static_cast<int>(step.kind), static_cast<int>(step.engine), step.amount, step.launch, step.after});
}

void from_json(const Json& json, WorkloadStep& step) {
  step = {static_cast<WorkloadStepKind>(json.at(0).get<int>()), static_cast<Engine>(json.at(1).get<int>()),
          json.at(2).get<double>(), json.at(3).get<std::size_t>(),
          json.at(4).get<std::vector<std::size_t>>()};
}

WARPGRADE_JSON_FIELDS(Workload, launches, steps, doubts, allocations)

std::string encode_workload(const Workload& workload) {
  return json_text(workload);
}

Workload decode_workload(std::string_view text) {
  Workload workload;
  try {
    if (!text.empty()) Json::parse(text).get_to(workload);
  } catch (const Json::exception& error) {
    throw GraderFault(std::string("the profile for an estimate is damaged: ") + error.what());
  }
  for (std::size_t index = 0; index < workload.steps.size(); ++index) {
    const WorkloadStep& step = workload.steps[index];
    if ((step.kind == WorkloadStepKind::launch && step.launch >= workload.launches.size()) ||
        step.engine > Engine::download ||
        std::ranges::any_of(step.after, [&](std::size_t earlier) { return earlier >= index; }))
      throw GraderFault("the profile for an estimate is damaged: a step names one that does not exist");
  }
  return workload;
}

}  // namespace warpgrade
