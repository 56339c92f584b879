#include "judge/cases/layout.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "system/mapping.hpp"
#include "task/program_input.hpp"

namespace warpgrade {
namespace {

constexpr std::size_t alignment = 16;

}  // namespace

const Buffer& buffer_named(const Task& task, const std::string& name) {
  return *std::ranges::find(task.buffers, name, &Buffer::name);
}

CaseLayout lay_out(const Task& task, const Case& test_case, const std::string& symbol) {
  CaseLayout layout{{.symbol = symbol, .returns = task.entry->returns}};
  std::uint64_t& end = layout.call.data_bytes;
  const auto reserve = [&](std::size_t bytes) {
    return std::exchange(end, end + round_up(bytes, alignment));
  };
  for (const Parameter& parameter : task.entry->parameters) {
    Argument argument{parameter.name, parameter.type, parameter.pointer};
    if (parameter.pointer) {
      const Buffer& buffer = buffer_named(task, parameter.name);
      argument.memory = buffer.memory;
      argument.bytes = element_count(buffer, test_case) * size_of(buffer.type);
      argument.filled = fill_of(buffer, test_case) != nullptr;
      argument.output = buffer.output;
      if (argument.filled) argument.offset = reserve(argument.bytes);
    } else {
      argument.bits = scalar_bits(parameter.type, test_case.sizes.at(parameter.name));
    }
    layout.call.arguments.push_back(argument);
  }
  layout.answer_offset = end;
  for (Argument& argument : layout.call.arguments) {
    if (argument.output) argument.result_offset = reserve(argument.bytes);
  }
  end += sizeof(std::uint64_t);
  return layout;
}

void write_inputs(const Task& task, const Case& test_case, const CaseLayout& layout,
                  std::span<std::byte> data, unsigned variant) {
  for (const Argument& argument : layout.call.arguments) {
    if (!argument.filled) continue;
    const Buffer& buffer = buffer_named(task, argument.name);
    generate(*fill_of(buffer, test_case), buffer.type, buffer_seed(task, test_case, buffer, variant),
             data.subspan(argument.offset, argument.bytes));
  }
}

std::string_view finish_answer(const CaseLayout& layout, std::span<std::byte> data,
                               std::uint64_t return_bits) {
  std::memcpy(&data[layout.call.data_bytes - sizeof return_bits], &return_bits, sizeof return_bits);
  return {reinterpret_cast<const char*>(&data[layout.answer_offset]), layout.answer_bytes()};
}

std::string untouched_answer(const Task& task, const Case& test_case) {
  if (!task.entry) return "";
  const CaseLayout layout = lay_out(task, test_case, "");
  std::vector<std::byte> data(layout.call.data_bytes);
  write_inputs(task, test_case, layout, data);
  for (const Argument& argument : layout.call.arguments) {
    if (!argument.output) continue;
    fill_with_garbage(&data[argument.result_offset], argument.bytes);
    if (argument.filled) std::copy_n(&data[argument.offset], argument.bytes, &data[argument.result_offset]);
  }
  return std::string(finish_answer(layout, data, garbage_word));
}

std::uint64_t input_bytes(const Task& task, const Case& test_case) {
  std::uint64_t bytes = 0;
  for (const Buffer& buffer : task.buffers) {
    if (fill_of(buffer, test_case) != nullptr)
      bytes += element_count(buffer, test_case) * size_of(buffer.type);
  }
  return bytes;
}

}  // namespace warpgrade
