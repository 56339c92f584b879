// Decides how much of stored evidence still holds after the task or warpgrade itself has changed.
#pragma once

#include <optional>

#include "evidence/evidence.hpp"
#include "task/task.hpp"

namespace warpgrade {

// Whether the evidence was made for the task's present cases, reference and limits, by whichever judge.
bool is_for_task(const Provenance& provenance, const Task& task);

// Whether another revision or version of warpgrade made it.
bool is_from_other_judge(const Provenance& provenance);
bool is_stale(const Evidence& evidence);

// Copies what a GPU has judged from stale evidence into its replacement. Those runs are measurements, which
// an upgrade on a machine without that GPU could not repeat.
void keep_gpu_runs(const Evidence& stale, Evidence& renewed);

// A counter that the rule reads and the evidence lacks, if there is one.
std::optional<Counter> uncounted_in(const RuleTest& rule, const Evidence& evidence);

}  // namespace warpgrade
