// The shapes that a submission can have: a function, a kernel alone or a whole program.
// A stage that depends on the shape has an overload for each, and calls visit_shape() once.
#pragma once

#include <variant>

#include "task/entry_shape.hpp"
#include "task/program_shape.hpp"

namespace warpgrade {

// A struct, so that task.hpp can declare it without depending on any shape.
struct Shape {
  std::variant<FunctionShape, KernelShape, ProgramShape> form;
};

template <typename Visitor>
decltype(auto) visit_shape(const Task& task, Visitor visitor) {
  return std::visit(visitor, task.shape->form);
}

// The function or kernel that students define. Null for a whole program.
const Signature* entry_of(const Task& task);

// What a submission's source must define: the entry's name without namespaces, or "main".
std::string entry_name(const Task& task);

}  // namespace warpgrade
