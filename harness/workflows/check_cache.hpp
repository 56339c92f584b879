// Keeps the evidence of each check, so that an unchanged submission is neither compiled nor run again.
#pragma once

#include "judge/assessor.hpp"

namespace warpgrade {

class CheckCache {
 public:
  CheckCache(const Task& task, const Sources& sources, const Toolkit& toolkit, BackendChoice backend);

  // It may still lack work, such as a GPU's, which the assessor then does.
  std::optional<Evidence> load() const;
  // Keeps nothing that another run could change: a fault of the grader, a limit on the wall clock, or a time
  // in doubt.
  void store(const Evidence& evidence) const;

 private:
  fs::path file_;
};

}  // namespace warpgrade
