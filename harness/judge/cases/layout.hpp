// Lays a case's arguments out in a data file: the inputs, then the answer.
// An answer is the output buffers one after the other and then a word for the return value. For a whole
// program it is the text that it printed.
#pragma once

#include "task/task.hpp"

namespace warpgrade {

struct CaseLayout {
  EntryCall call;
  std::size_t answer_offset = 0;

  std::size_t answer_bytes() const { return call.data_bytes - answer_offset; }
};

CaseLayout lay_out(const Task& task, const Case& test_case, const std::string& symbol);

// Each `variant` gives other inputs of the same kind.
void write_inputs(const Task& task, const Case& test_case, const CaseLayout& layout,
                  std::span<std::byte> data, unsigned variant = 0);

// Completes the answer in the data file with the return value, and returns it.
std::string_view finish_answer(const CaseLayout& layout, std::span<std::byte> data,
                               std::uint64_t return_bits);

// The answer of an entry that does nothing.
std::string untouched_answer(const Task& task, const Case& test_case);

std::uint64_t input_bytes(const Task& task, const Case& test_case);

// The buffer of one of the entry's pointer arguments.
const Buffer& buffer_named(const Task& task, const std::string& name);

}  // namespace warpgrade
