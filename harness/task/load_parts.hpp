// The parts of reading a spec. Each reads its section into the task and relies on those before it.
#pragma once

#include "task/spec_reader.hpp"
#include "task/task.hpp"

namespace warpgrade {

// The names that formulas can use, with the type of each.
using SizeTypes = std::map<std::string, Field>;

template <typename Map>
std::vector<std::string> keys_of(const Map& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  return keys;
}

Formula read_formula(const SpecValue& value, const std::vector<std::string>& names);
Tolerance read_tolerance(const SpecValue& holder, const SizeTypes& sizes, const DataType& type = {});
// The content of the file that the value names; notes it if the file is missing.
std::string read_named_file(const SpecValue& value);
// Empty if the value names no case.
std::string read_case_name(const SpecValue& value, const Task& task);

// These read the shape, the buffers and the cases.
SizeTypes read_entry_shape(const SpecValue& spec, Task& task);
SizeTypes read_program_shape(const SpecValue& spec, Task& task);

Buffer read_buffer(const SpecValue& entry, const DataType& type, const SizeTypes& sizes);
// The same without its size.
Buffer read_buffer_contents(const SpecValue& entry, const DataType& type, const SizeTypes& sizes);

// What a shape adds to the reading of cases.
struct CaseReader {
  SpecValue sizes_source;         // where the sizes are declared
  std::vector<std::string> keys;  // that a case may have for this shape
  std::function<void(const SpecValue& entry, Case& test_case)> finish;
};

void read_cases(const SpecValue& spec, const SizeTypes& sizes, const CaseReader& reader, Task& task);
void read_rubric(const SpecValue& spec, const SizeTypes& sizes, Task& task);

}  // namespace warpgrade
