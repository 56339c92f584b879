// Judges a criterion for speed: by the time that a GPU gave or, if the criterion allows it, by an estimate.
#pragma once

#include "judge/scoring/criteria.hpp"

namespace warpgrade {

// The estimate that the test would be scored from. Null if it allows none, or none has been made.
const CaseEstimate* estimate_for(const Evidence& evidence, const SpeedTest& test);

Judgement judge_timed_run(const Criterion& criterion, const SpeedTest& test, const CaseRun& run);
Judgement judge_estimate(const Criterion& criterion, const SpeedTest& test, const CaseEstimate& estimate);

}  // namespace warpgrade
