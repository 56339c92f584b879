// A case's inputs, made once and then written for any number of calls.
#pragma once

#include "cases/layout.hpp"

namespace warpgrade {

// Safe to use from several threads.
class CaseInputs {
 public:
  CaseInputs(const Task& task, const Case& test_case);

  // A timed case has other inputs for each `variant`, and the same for the same. Any other case has one set,
  // which is the simulator's too.
  void write(std::span<std::byte> data, unsigned variant) const;

 private:
  const Task& task_;
  const Case& case_;
  CaseLayout layout_;
  std::vector<std::byte> stock_;
};

}  // namespace warpgrade
