// not-on-device: judges whether the kernels or the host computed each right answer, by running the case again
// with the kernels skipped, and with the host reading other inputs than the kernels do. It serves every
// shape.
#pragma once

#include "judge/backends/simulator/backend.hpp"

namespace warpgrade {

struct AnswerSourceContext {
  const BackendContext& backend;
  SimulatorBackend& simulator;
  BuiltSubmission submission;
};

// The task's `on_device` case decides `evidence.answer_source`, and so all points. Any other case that the
// host computes becomes wrong, with a finding; returns how many did. Such a case runs again only if its
// counters give cause, and never if it is of trivial size.
unsigned judge_answer_source(const AnswerSourceContext& context, Evidence& evidence);

}  // namespace warpgrade
