#include "task/shape.hpp"

namespace warpgrade {

const Signature* entry_of(const Task& task) {
  if (const auto* kernel = std::get_if<KernelShape>(&task.shape->form)) return &kernel->entry;
  const auto* function = std::get_if<FunctionShape>(&task.shape->form);
  return function == nullptr ? nullptr : &function->entry;
}

std::string entry_name(const Task& task) {
  const Signature* entry = entry_of(task);
  return entry == nullptr ? "main" : entry->unqualified_name();
}

}  // namespace warpgrade
