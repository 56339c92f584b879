// Lays out the arguments of a function or a kernel in a data file: the inputs, then the answer.
// An answer is the output buffers one after the other and then a word for the return value. Kits store
// answers, so that layout must not change.
#pragma once

#include "task/task.hpp"

namespace warpgrade {

// One thing in an answer that is compared.
struct Output {
  const Buffer* buffer = nullptr;  // null for the return value
  const DataType& type;
  std::size_t offset = 0;  // in the answer
  std::size_t count = 0;   // of elements
};

struct CaseLayout {
  EntryCall call;
  std::size_t answer_offset = 0;
  std::vector<Output> outputs;  // the return value is the last

  std::size_t answer_bytes() const { return call.data_bytes - answer_offset; }
};

// The task is not a whole program.
CaseLayout lay_out(const Task& task, const Case& test_case);

// For a run whose answer nobody wants: a large input whose values do not depend on their indices repeats a
// stock of them, as drawing them all would take far longer than a sample of the blocks.
void shorten_inputs(const Task& task, const Case& test_case, CaseLayout& layout);

// Each `variant` gives other inputs of the same kind.
void write_inputs(const Task& task, const Case& test_case, const CaseLayout& layout,
                  std::span<std::byte> data, unsigned variant = 0);

// Completes the answer in the data file with the return value, and returns it.
std::string_view finish_answer(const CaseLayout& layout, std::span<std::byte> data,
                               std::uint64_t return_bits);

// The answer of a submission that does nothing.
std::string untouched_answer(const Task& task, const Case& test_case);

bool has_random_input(const Task& task, const Case& test_case);
std::uint64_t input_bytes(const Task& task, const Case& test_case);

// The buffer of one of the entry's pointer arguments.
const Buffer& buffer_named(const Task& task, const std::string& name);

}  // namespace warpgrade
