#include "task/task.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/digest.hpp"
#include "task/kit.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

void add_sources(Digest& digest, std::string_view label, const Sources& sources) {
  for (const auto& [name, content] : sources) digest.add(label, name).add("content", content);
}

std::string tolerance_text(const Tolerance& tolerance) {
  std::string text = tolerance.absolute.text() + " + " + tolerance.relative.text();
  for (const Tolerance& own : tolerance.by_field) text += "; " + tolerance_text(own);
  return text;
}

void add_case(Digest& digest, const Case& test_case, const ProgramInput& input) {
  digest.add("case", fmt::format("{} {} {} {}", test_case.name, test_case.timed, test_case.fallback,
                                 test_case.calls));
  for (const auto& [name, value] : test_case.sizes) digest.add(name, fmt::to_string(value));
  for (const auto& [name, fill] : test_case.fills) digest.add(name, fill.identity());
  if (test_case.withheld) digest.add("withheld", "");
  if (test_case.hidden) digest.add("hidden", "");
  if (test_case.tolerance) digest.add("tolerance", test_case.tolerance->text());
  for (const std::string& argument : input.arguments) digest.add("argument", argument);
  digest.add("stdin", input.standard_input);
  add_sources(digest, "file", input.files);
}

}  // namespace

const Case* find_case(const Task& task, std::string_view name) {
  const auto found = std::ranges::find(task.cases, name, &Case::name);
  return found == task.cases.end() ? nullptr : &*found;
}

std::size_t element_count(const Buffer& buffer, const Case& test_case) {
  constexpr double most_bytes = 0x1p35;
  const double count = buffer.size.evaluate(test_case.sizes);
  if (!can_hold(Scalar::u64, count) || count * static_cast<double>(size_of(buffer.type)) > most_bytes) {
    throw InputError(
        fmt::format("in case '{}', buffer '{}' would have {} elements; it needs a whole number, up to 32 GiB",
                    test_case.name, buffer.name, count));
  }
  return static_cast<std::size_t>(count);
}

const Fill* fill_of(const Buffer& buffer, const Case& test_case) {
  const auto own = test_case.fills.find(buffer.name);
  if (own != test_case.fills.end()) return &own->second;
  return buffer.fill ? &*buffer.fill : nullptr;
}

std::uint64_t buffer_seed(const Task& task, const Case& test_case, const Buffer& buffer, unsigned variant) {
  Digest digest("buffer seed 1");
  digest.add("seed", task.seed).add("case", test_case.name).add("buffer", buffer.name);
  if ((test_case.hidden || test_case.timed) && !task.secret_seed.empty())
    digest.add("secret seed", task.secret_seed);
  return digest.add("variant", std::to_string(variant)).number();
}

std::string hash_without_timing(const Task& task) {
  Digest digest("task evidence 1");
  add_sources(digest, "reference", task.reference);
  if (task.kit) add_sources(digest, "kit", encode_kit(*task.kit));
  add_sources(digest, "header", task.headers);
  // Released gradebooks hold this hash, so what it covered then keeps its place, whatever the shape.
  const Signature* entry = entry_of(task);
  const auto* program = std::get_if<ProgramShape>(&task.shape->form);
  digest.add("entry", entry != nullptr ? entry->text : "");
  for (const Buffer& buffer : task.buffers) {
    digest.add("buffer", fmt::format("{} {} {} {}", buffer.name, buffer.type.identity(),
                                     static_cast<int>(buffer.memory), buffer.output));
    digest.add("size", buffer.size.text()).add("fill", buffer.fill ? buffer.fill->identity() : "");
    digest.add("tolerance", tolerance_text(buffer.tolerance));
    if (buffer.where) digest.add("where", buffer.where->text());
  }
  digest.add("result", tolerance_text(task.result_tolerance))
      .add("text", fmt::to_string(program != nullptr && program->comparison == CompareAs::text));
  for (const Case& test_case : task.cases)
    add_case(digest, test_case, program != nullptr ? program->inputs.at(test_case.name) : ProgramInput{});
  for (const std::string& name : task.forbidden) digest.add("forbid", name);
  digest.add("device case", task.device_case).add("gpu", task.gpu).add("seed", task.seed);
  if (!task.secret_seed.empty()) digest.add("secret seed", task.secret_seed);
  digest.add("build", fmt::format("{} {}", task.architecture, task.accepts_legacy));
  const RunLimits& limits = task.limits;
  digest.add("limits", fmt::format("{} {} {} {} {}", limits.instructions, limits.host_seconds,
                                   limits.gpu_seconds, limits.memory_mb, limits.device_memory_mb));
  if (task.devices > 1) digest.add("devices", std::to_string(task.devices));
  add_sources(digest, "support", task.support);
  if (!task.checker_name.empty()) digest.add(task.checker_name, task.checker);
  visit_shape(task, [&](const auto& shape) { add_shape(digest, shape); });
  return digest.hex();
}

std::string evidence_hash(const Task& task) {
  if (!task.work && task.sequential.empty()) return hash_without_timing(task);
  Digest digest("task evidence 2");
  digest.add("task", hash_without_timing(task));
  if (task.work) digest.add(task.work->in_bytes ? "bytes" : "flops", task.work->amount.text());
  add_sources(digest, "sequential", task.sequential);
  return digest.hex();
}

}  // namespace warpgrade
