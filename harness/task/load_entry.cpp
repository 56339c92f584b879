// Reads the parts of a spec that describe a function or a kernel.
#include <algorithm>

#include <fmt/format.h>

#include "protocol/channel.hpp"
#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "task/load_parts.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

Signature read_signature(const SpecValue& spec, const Task& task) {
  Sources headers = task.headers;
  for (const auto& [name, content] : task.support) {
    const std::string ending = fs::path(name).extension();
    if (ending.starts_with(".h") || ending == ".cuh") headers[name] = content;
  }
  std::optional<Signature> signature;
  spec["entry"].convert([&](const std::string& text) { signature = parse_signature(text, headers); });
  // All that follows is checked against the entry, and would only repeat its mistake.
  if (!signature) spec.throw_problems();
  const std::size_t most = most_entry_arguments - (signature->is_kernel          ? launch_words
                                                   : signature->returns_struct() ? 1
                                                                                 : 0);
  if (slots_of(*signature).size() > most) {
    spec["entry"].complain(fmt::format(
        "entry: it takes more than {} numbers and pointers; pass a large struct by pointer", most));
    spec.throw_problems();
  }
  return *signature;
}

SizeTypes read_entry_sizes(const SpecValue& spec, const Signature& signature) {
  SizeTypes sizes;
  for (const Slot& slot : slots_of(signature)) {
    if (!slot.field.pointee) sizes[slot.name] = slot.field;
  }
  for (const SpecValue& name : spec["sizes"].items()) {
    if (!is_identifier(name.text()) ||
        std::ranges::count(signature.parameters, name.text(), &Parameter::name) > 0)
      name.complain(fmt::format("'{}' cannot be the name of a size: it must be a new name", name.text()));
    sizes[name.text()] = {Scalar::f64};
  }
  return sizes;
}

std::vector<std::string> reference_names(const Signature& signature) {
  std::vector<std::string> names;
  for (const Parameter& parameter : signature.parameters) {
    if (parameter.passing == Passing::reference) names.push_back(parameter.name);
  }
  return names;
}

std::optional<Formula> read_where(const SpecValue& entry, const Signature& signature,
                                  const SizeTypes& sizes) {
  const SpecValue where = entry["where"];
  if (!where) return std::nullopt;
  if (!entry["output"].flag()) where.complain("'where' goes with 'output: true' only");
  std::vector<std::string> names = {element_index_name};
  if (signature.returns) {
    for (const Field& field : signature.returns->fields) names.push_back(where_result_name + field.path);
  }
  for (const std::string& name : names) {
    if (sizes.contains(name))
      where.complain(
          fmt::format("'where' has its own '{}', so the parameter of that name needs another", name));
  }
  for (const auto& size : sizes) names.push_back(size.first);
  return read_formula(where, names);
}

// A reference is a buffer of one element in the host's memory, and an output unless the spec says otherwise.
Buffer read_reference(const SpecValue& entry, const DataType& type, const SizeTypes& sizes) {
  if (entry["size"].number(1, 0, 0x1p63) != 1) entry["size"].complain("a reference has the size 1");
  Buffer buffer = read_buffer_contents(entry, type, sizes);
  buffer.size = Formula("1", {});
  buffer.output = entry["output"].flag(true);
  if (!entry["memory"]) buffer.memory = MemoryKind::pageable;
  if (buffer.memory == MemoryKind::device) entry["memory"].complain("a reference cannot be in device memory");
  return buffer;
}

void read_entry_buffers(const SpecValue& section, const Signature& signature, const SizeTypes& sizes,
                        Task& task) {
  const std::vector<std::string> references = reference_names(signature);
  std::vector<std::string> names;
  for (const Slot& slot : slots_of(signature)) {
    if (!slot.field.pointee) continue;
    names.push_back(slot.name);
    const SpecValue entry = section[slot.name];
    const bool is_reference = std::ranges::count(references, slot.name) > 0;
    if (!entry && !is_reference)
      section.complain(fmt::format("buffers lacks '{}', a pointer parameter of the entry", slot.name));
    entry.expect_keys({"size", "memory", "fill", "output", "where", "tolerance", "relative_tolerance"});
    Buffer buffer = (is_reference ? read_reference : read_buffer)(entry, *slot.field.pointee, sizes);
    buffer.where = read_where(entry, signature, sizes);
    if (signature.is_kernel && buffer.memory == MemoryKind::pageable)
      entry["memory"].complain("a kernel cannot reach pageable memory");
    task.buffers.push_back(std::move(buffer));
  }
  section.expect_keys(names);
  if (!signature.returns && std::ranges::none_of(task.buffers, &Buffer::output)) {
    section.complain("nothing is judged: the entry returns nothing and no buffer has 'output: true'");
  }
}

std::array<Formula, 3> read_extents(const SpecValue& value, const SizeTypes& sizes) {
  const Formula one("1", {});
  std::array extents = {one, one, one};
  const std::vector<SpecValue> items = value.items();
  if (value && (items.empty() || items.size() > extents.size())) {
    value.complain(
        fmt::format("'{}' is a formula, or a list of up to three; inside [...], put quotes around a formula "
                    "that holds a comma",
                    value.key()));
    return extents;
  }
  for (std::size_t axis = 0; axis < items.size(); ++axis)
    extents.at(axis) = read_formula(items[axis], keys_of(sizes));
  return extents;
}

LaunchSpec read_launch(const SpecValue& section, const SizeTypes& sizes) {
  section.expect_keys({"grid", "block", "shared"});
  return {read_extents(section.required("grid"), sizes), read_extents(section.required("block"), sizes),
          read_formula(section["shared"], keys_of(sizes))};
}

// A case may give a reference its first value as it gives a number's.
void read_reference_values(const SpecValue& entry, const std::vector<std::string>& references,
                           const Task& task, Case& test_case) {
  for (const Buffer& buffer : task.buffers) {
    if (std::ranges::count(references, buffer.name) == 0) continue;
    entry[buffer.name].convert([&](const std::string& text) {
      test_case.fills[buffer.name] = parse_fill(fmt::format("constant({})", text), buffer.type);
    });
  }
}

}  // namespace

SizeTypes read_entry_shape(const SpecValue& spec, Task& task) {
  const Signature signature = read_signature(spec, task);
  SizeTypes sizes = read_entry_sizes(spec, signature);
  const SpecValue returns = spec["returns"];
  returns.expect_keys({"tolerance", "relative_tolerance"});
  if (returns && !signature.returns) returns.complain("'returns' is given, but the entry returns nothing");
  task.result_tolerance = read_tolerance(returns, sizes, signature.returns.value_or(DataType{}));
  read_entry_buffers(spec["buffers"], signature, sizes, task);

  const SpecValue launch_section = spec["launch"];
  if (signature.is_kernel && !launch_section)
    spec["entry"].complain("a kernel needs 'launch', as in launch: {grid: ceil(n / 256), block: 256}");
  if (launch_section && !signature.is_kernel)
    launch_section.complain("'launch' goes with a kernel only: write __global__ before the entry");
  const LaunchSpec launch = read_launch(launch_section, sizes);

  const std::vector<std::string> references = reference_names(signature);
  CaseReader reader{spec["entry"], references};
  reader.keys.insert(reader.keys.end(), {"timed", "calls"});
  reader.finish = [&](const SpecValue& entry, Case& test_case) {
    if (test_case.withheld) return;
    read_reference_values(entry, references, task, test_case);
    try {
      if (signature.is_kernel) evaluate_launch(launch, test_case);
    } catch (const InputError& error) {
      entry.complain(error.what());
    }
  };
  read_cases(spec, sizes, reader, task);
  task.shape = std::make_shared<const Shape>(signature.is_kernel ? Shape{KernelShape{{signature}, launch}}
                                                                 : Shape{FunctionShape{{signature}}});
  return sizes;
}

}  // namespace warpgrade
