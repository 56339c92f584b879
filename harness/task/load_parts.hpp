// The parts of reading a spec. Each reads its section into the task and relies on those before it.
#pragma once

#include "task/spec_reader.hpp"
#include "task/task.hpp"

namespace warpgrade {

// The names that formulas can use, with the type of each.
using SizeTypes = std::map<std::string, Scalar>;

template <typename Map>
std::vector<std::string> keys_of(const Map& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  return keys;
}

Formula read_formula(const SpecValue& value, const std::vector<std::string>& names);
Tolerance read_tolerance(const SpecValue& holder, const SizeTypes& sizes);
// The content of the file that the value names; notes it if the file is missing.
std::string read_named_file(const SpecValue& value);
// Empty if the value names no case.
std::string read_case_name(const SpecValue& value, const Task& task);

void read_buffers(const SpecValue& spec, const SizeTypes& sizes, Task& task);
void read_cases(const SpecValue& spec, const SizeTypes& sizes, Task& task);
void read_rubric(const SpecValue& spec, const SizeTypes& sizes, Task& task);

}  // namespace warpgrade
