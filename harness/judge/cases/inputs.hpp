// A case's inputs, made once and then written for any number of calls.
#pragma once

#include "judge/cases/layout.hpp"
#include "system/mapping.hpp"

namespace warpgrade {

// Safe to use from several threads.
class CaseInputs {
 public:
  CaseInputs(const Task& task, const Case& test_case);

  // Random fills have other values for each `variant`, and the same for the same. Unless the case is timed,
  // variant 0 is what the simulator uses too.
  void write(std::span<std::byte> data, unsigned variant) const;

 private:
  struct Input {
    const Buffer& buffer;
    const Fill& fill;
    bool varies;
    std::size_t offset;  // in the data
    Mapping stock;
  };

  const Task& task_;
  const Case& case_;
  std::vector<Input> inputs_;
};

}  // namespace warpgrade
