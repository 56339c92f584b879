// Cuts the text of a function's declaration, or a demangled symbol, into its parts.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace warpgrade {

struct Declaration {
  std::string before_name;  // the return type and any specifiers; a symbol has them only for a template
  std::string name;         // with its namespaces
  std::string template_arguments;  // with their angle brackets
  std::string parameters;          // without their parentheses

  std::string unqualified_name() const { return name.substr(name.rfind(':') + 1); }
  // Empty in the global namespace.
  std::string scope() const { return name.substr(0, std::max<std::size_t>(name.rfind(':') + 1, 2) - 2); }
};

// Nothing unless the text ends in a list of parameters.
std::optional<Declaration> split_declaration(std::string_view text);

// At the commas that stand outside all brackets. "void" is an empty list.
std::vector<std::string> split_parameters(std::string_view parameters);

// `before_name` without specifiers such as __global__, static and extern "C".
std::string return_type_of(const Declaration& declaration);

}  // namespace warpgrade
