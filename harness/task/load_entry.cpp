// Reads the parts of a spec that describe a function or a kernel.
#include <algorithm>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "task/load_parts.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

void read_entry_buffers(const SpecValue& section, const Signature& signature, const SizeTypes& sizes,
                        Task& task) {
  std::vector<std::string> pointers;
  for (const Slot& slot : slots_of(signature)) {
    if (!slot.field.pointee) continue;
    pointers.push_back(slot.name);
    const SpecValue entry = section[slot.name];
    if (!entry)
      section.complain(fmt::format("buffers lacks '{}', a pointer parameter of the entry", slot.name));
    entry.expect_keys({"size", "memory", "fill", "output", "tolerance", "relative_tolerance"});
    task.buffers.push_back(read_buffer(entry, *slot.field.pointee, sizes));
  }
  section.expect_keys(pointers);
  if (!signature.returns && std::ranges::none_of(task.buffers, &Buffer::output)) {
    section.complain("nothing is judged: the entry returns nothing and no buffer has 'output: true'");
  }
}

}  // namespace

SizeTypes read_entry_shape(const SpecValue& spec, Task& task) {
  std::optional<Signature> signature;
  spec["entry"].convert([&](const std::string& text) { signature = parse_signature(text); });
  // All that follows is checked against the entry, and would only repeat its mistake.
  if (!signature) spec.throw_problems();
  SizeTypes sizes;
  for (const Slot& slot : slots_of(*signature)) {
    if (!slot.field.pointee) sizes[slot.name] = slot.field;
  }
  const SpecValue returns = spec["returns"];
  returns.expect_keys({"tolerance", "relative_tolerance"});
  if (returns && !signature->returns) returns.complain("'returns' is given, but the entry returns nothing");
  task.result_tolerance = read_tolerance(returns, sizes);
  read_entry_buffers(spec["buffers"], *signature, sizes, task);
  read_cases(spec, sizes, {spec["entry"], {"timed", "calls"}}, task);
  task.shape = std::make_shared<const Shape>(Shape{FunctionShape{{*signature}}});
  return sizes;
}

}  // namespace warpgrade
