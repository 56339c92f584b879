// What the assessor asks of a back end: the simulator, or a GPU.
#pragma once

#include <functional>

#include "judge/answers/answer_check.hpp"
#include "judge/compile/build.hpp"

namespace warpgrade {

// All that a back end is made from. It outlives the back end.
struct BackendContext {
  const Task& task;
  const Confinement& confinement;
  const Toolkit& toolkit;
  const AnswerCheck& check;                 // a back end only runs code; this judges what comes out
  std::function<const Build&()> reference;  // builds the reference on first use
};

struct BuiltSubmission {
  const Build& build;
  const Sources& sources;
  unsigned threads = 1;  // that its runs may use together; no result depends on it
};

// Safe to use from several threads.
class Backend {
 public:
  virtual ~Backend() = default;

  // Runs the cases, and records each run in the part of the evidence that is this back end's own. A case that
  // the grader fails at is recorded as unjudged.
  virtual void run(const std::vector<const Case*>& cases, const BuiltSubmission& submission,
                   Evidence& evidence) = 0;
};

}  // namespace warpgrade
