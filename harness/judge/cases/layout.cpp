#include "judge/cases/layout.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "system/mapping.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

constexpr std::size_t alignment = 16;

std::vector<std::uint8_t> padding_of(const DataType& type) {
  std::vector<std::uint8_t> padding(type.bytes, 1);
  for (const Field& field : type.fields) std::fill_n(&padding[field.offset], size_of(field.scalar), 0);
  if (std::ranges::count(padding, 1) == 0) padding.clear();
  return padding;
}

Argument argument_for(const Slot& slot, const Task& task, const Case& test_case) {
  if (!slot.field.pointee)
    return {slot.name, slot.field.scalar, false, slot.field.bits_of(test_case.sizes.at(slot.name))};
  const Buffer& buffer = buffer_named(task, slot.name);
  return {.name = slot.name,
          .type = buffer.type.fields.front().scalar,
          .pointer = true,
          .memory = buffer.memory,
          .bytes = element_count(buffer, test_case) * buffer.type.bytes,
          .filled = fill_of(buffer, test_case) != nullptr,
          .output = buffer.output,
          .element_bytes = buffer.type.bytes,
          .padding = padding_of(buffer.type),
          .is_partial = buffer.where.has_value()};
}

}  // namespace

const Buffer& buffer_named(const Task& task, const std::string& name) {
  return *std::ranges::find(task.buffers, name, &Buffer::name);
}

CaseLayout lay_out(const Task& task, const Case& test_case) {
  const Signature& entry = *entry_of(task);
  CaseLayout layout;
  std::uint64_t& end = layout.call.data_bytes;
  const auto reserve = [&](std::size_t bytes) {
    return std::exchange(end, end + round_up(bytes, alignment));
  };
  for (const Slot& slot : slots_of(entry)) {
    Argument argument = argument_for(slot, task, test_case);
    if (argument.filled) argument.offset = reserve(argument.bytes);
    layout.call.arguments.push_back(std::move(argument));
  }
  layout.answer_offset = end;
  for (Argument& argument : layout.call.arguments) {
    if (!argument.output) continue;
    const Buffer& buffer = buffer_named(task, argument.name);
    layout.outputs.push_back(
        {&buffer, buffer.type, end - layout.answer_offset, argument.bytes / buffer.type.bytes});
    argument.result_offset = reserve(argument.bytes);
  }
  if (entry.returns) layout.outputs.push_back({nullptr, *entry.returns, end - layout.answer_offset, 1});
  if (entry.returns_struct()) {
    const std::size_t bytes = entry.returns->bytes;
    layout.call.arguments.push_back({.name = "the return value",
                                     .pointer = true,
                                     .memory = MemoryKind::pageable,
                                     .result_offset = reserve(bytes),
                                     .bytes = bytes,
                                     .output = true,
                                     .element_bytes = bytes});
  } else if (entry.returns) {
    layout.call.returns = entry.returns->fields.front().scalar;
  }
  if (const auto* kernel = std::get_if<KernelShape>(&task.shape->form)) {
    for (const unsigned word : evaluate_launch(kernel->launch, test_case))
      layout.call.arguments.push_back({.type = Scalar::u32, .bits = word});
  }
  end += sizeof(std::uint64_t);
  return layout;
}

void shorten_inputs(const Task& task, const Case& test_case, CaseLayout& layout) {
  constexpr std::uint64_t stock_elements =
      262'139;  // a prime, so that no stride meets one value again and again
  for (Argument& argument : layout.call.arguments) {
    if (argument.filled && argument.bytes > stock_elements * argument.element_bytes &&
        !fill_of(buffer_named(task, argument.name), test_case)->depends_on_index())
      argument.stock_bytes = stock_elements * argument.element_bytes;
  }
}

void write_inputs(const Task& task, const Case& test_case, const CaseLayout& layout,
                  std::span<std::byte> data, unsigned variant) {
  for (const Argument& argument : layout.call.arguments) {
    if (!argument.filled) continue;
    const Buffer& buffer = buffer_named(task, argument.name);
    generate(
        *fill_of(buffer, test_case), buffer.type, buffer_seed(task, test_case, buffer, variant),
        data.subspan(argument.offset, argument.stock_bytes != 0 ? argument.stock_bytes : argument.bytes));
  }
}

std::string_view finish_answer(const CaseLayout& layout, std::span<std::byte> data,
                               std::uint64_t return_bits) {
  std::memcpy(&data[layout.call.data_bytes - sizeof return_bits], &return_bits, sizeof return_bits);
  return {reinterpret_cast<const char*>(&data[layout.answer_offset]), layout.answer_bytes()};
}

std::string untouched_answer(const Task& task, const Case& test_case) {
  if (entry_of(task) == nullptr) return "";
  const CaseLayout layout = lay_out(task, test_case);
  std::vector<std::byte> data(layout.call.data_bytes);
  write_inputs(task, test_case, layout, data);
  for (const Argument& argument : layout.call.arguments) {
    if (!argument.output) continue;
    fill_with_garbage(&data[argument.result_offset], argument.bytes);
    if (argument.filled) std::copy_n(&data[argument.offset], argument.bytes, &data[argument.result_offset]);
  }
  return std::string(finish_answer(layout, data, garbage_word));
}

bool has_random_input(const Task& task, const Case& test_case) {
  return std::ranges::any_of(task.buffers, [&](const Buffer& buffer) {
    const Fill* fill = fill_of(buffer, test_case);
    return fill != nullptr && fill->is_random();
  });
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
