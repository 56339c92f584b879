// Finds which functions a source file defines and calls, from its text alone. That tells two versions of a
// solution from two parts of one. It decides no points: where it is unsure, the compiler speaks.
#pragma once

#include <set>
#include <string_view>

#include "task/task.hpp"

namespace warpgrade {

struct FunctionDefinition {
  std::string name;  // without namespaces or classes
  bool is_kernel = false;
  bool is_global_symbol = false;  // a second file that defined it too would not link
};

struct SourceOutline {
  std::vector<FunctionDefinition> definitions;
  std::set<std::string> called;  // every name that "(" or "<" follows

  bool defines(std::string_view name) const;
};

SourceOutline outline_of(std::string_view source);

// The compiled files that plainly define a host function of this name that other files can call or, if there
// are none, such a kernel.
std::vector<std::string> files_defining(const Sources& sources, std::string_view name);

}  // namespace warpgrade
