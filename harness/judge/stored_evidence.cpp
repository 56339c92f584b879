#include "judge/stored_evidence.hpp"

#include "evidence/revision.hpp"
#include "task/load.hpp"

namespace warpgrade {

bool is_for_task(const Provenance& provenance, const Task& task) {
  return provenance.task_hash ==
         (provenance.judge_revision == 1 ? hash_without_timing(task) : evidence_hash(task));
}

bool is_from_other_judge(const Provenance& provenance) {
  return provenance.judge_revision != current_judge_revision || provenance.grader != WARPGRADE_VERSION;
}

bool is_stale(const Evidence& evidence) {
  return is_from_other_judge(evidence.provenance) || !evidence.uncounted.empty();
}

void keep_gpu_runs(const Evidence& stale, Evidence& renewed) {
  for (const auto& [name, run] : stale.on_gpu) {
    if (run.outcome == Outcome::unjudged) continue;
    renewed.on_gpu[name] = run;
    renewed.provenance.gpu = stale.provenance.gpu;
  }
}

std::optional<Counter> uncounted_in(const RuleTest& rule, const Evidence& evidence) {
  for (const Formula& condition : rule.conditions) {
    for (std::string_view name : condition.names()) {
      if (name.starts_with(reference_prefix)) name.remove_prefix(reference_prefix.size());
      const std::optional<Counter> counter = counter_named(name);
      if (counter && evidence.uncounted.contains(*counter)) return counter;
    }
  }
  return std::nullopt;
}

}  // namespace warpgrade
