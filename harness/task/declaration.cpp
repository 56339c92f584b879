#include "task/declaration.hpp"

#include <cctype>
#include <regex>

#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// Removes the bracketed end of the text, and returns it with its brackets. Empty if there is none.
std::string_view take_bracketed_end(std::string_view& text, char open, char close) {
  if (!text.ends_with(close)) return {};
  int depth = 0;
  for (std::size_t at = text.size(); at-- > 0;) {
    depth += static_cast<int>(text[at] == close) - static_cast<int>(text[at] == open);
    if (depth > 0) continue;
    const std::string_view end = text.substr(at);
    text = trim(text.substr(0, at));
    return end;
  }
  return {};
}

}  // namespace

std::optional<Declaration> split_declaration(std::string_view text) {
  const std::string visible = replace_all(std::string(text), "(anonymous namespace)::", "");
  std::string_view head = trim(visible);
  const std::string_view list = take_bracketed_end(head, '(', ')');
  if (list.empty()) return std::nullopt;
  const std::string_view template_arguments = take_bracketed_end(head, '<', '>');
  std::size_t start = head.size();
  const auto is_in_name = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == ':';
  };
  while (start > 0 && is_in_name(head[start - 1])) --start;
  return Declaration{std::string(trim(head.substr(0, start))), std::string(head.substr(start)),
                     std::string(template_arguments), std::string(trim(list.substr(1, list.size() - 2)))};
}

std::vector<std::string> split_parameters(std::string_view parameters) {
  if (parameters.empty() || parameters == "void") return {};
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char letter : parameters) {
    if (contains("(<[", {&letter, 1})) ++depth;
    if (contains(")>]", {&letter, 1})) --depth;
    if (letter == ',' && depth == 0) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

std::string return_type_of(const Declaration& declaration) {
  static const std::regex specifier(
      R"(\b(__global__|__host__|static|inline|extern)\b|\btemplate\b\s*(<\s*>)?|"C"|__launch_bounds__\s*\([^)]*\))");
  return std::string(trim(std::regex_replace(declaration.before_name, specifier, "")));
}

}  // namespace warpgrade
