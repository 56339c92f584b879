// Carries out the search's experiments on the simulator.
#pragma once

#include "judge/answers/answer_source.hpp"
#include "judge/causes/search.hpp"

namespace warpgrade {

// `rebuild` compiles other sources as the submission's were, for the one fix that changes them. What
// `context` refers to must outlive the result.
CauseExperiments experiments_on(const AnswerSourceContext& context,
                                std::function<Build(const Sources&)> rebuild);

}  // namespace warpgrade
