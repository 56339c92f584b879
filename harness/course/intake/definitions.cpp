#include "course/intake/definitions.hpp"

#include <algorithm>
#include <cctype>
#include <span>
#include <string>

#include "judge/compile/units.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

using Tokens = std::vector<std::string_view>;

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// Up to and with the first `closer` that no backslash escapes, or the end of the line.
std::size_t length_up_to(std::string_view text, char closer) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != closer && text[end] != '\n')
    end += text.substr(end).starts_with("\\\r\n") ? 3 : text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

// Words and single signs, without comments, literals and preprocessor lines.
Tokens tokens_of(std::string_view code) {
  Tokens tokens;
  while (!code.empty()) {
    std::size_t length = 1;
    if (code.starts_with("/*")) {
      length = std::min(code.find("*/", 2), code.size() - 2) + 2;
    } else if (code.starts_with("//") || code.starts_with('#')) {
      length = length_up_to(code, '\n');
    } else if (code.starts_with('"') || code.starts_with('\'')) {
      length = length_up_to(code, code.front());
    } else if (std::isspace(static_cast<unsigned char>(code.front())) == 0) {
      // A number may hold apostrophes, as in 1'000.
      while (is_word_letter(code.front()) && length < code.size() &&
             (is_word_letter(code[length]) || (code[length] == '\'' && is_digits(code.substr(0, 1)))))
        ++length;
      tokens.push_back(code.substr(0, length));
    }
    code.remove_prefix(length);
  }
  return tokens;
}

// `head` is what stands before a "{" outside any function or class.
std::optional<FunctionDefinition> function_headed(std::span<const std::string_view> head,
                                                  bool is_in_namespace) {
  if (head.empty() || head.back() != ")") return std::nullopt;
  std::size_t open = head.size() - 1;
  for (int depth = 1; depth > 0 && open > 0;) {
    --open;
    depth += static_cast<int>(head[open] == ")") - static_cast<int>(head[open] == "(");
  }
  if (open < 2) return std::nullopt;
  const auto says = [&](std::string_view word) { return std::ranges::count(head.first(open), word) > 0; };
  const bool is_local = is_in_namespace || head[open - 2] == ":" || says("static") || says("inline") ||
                        says("__forceinline__") || says("template");
  return FunctionDefinition{std::string(head[open - 1]), says("__global__"), !is_local};
}

}  // namespace

bool SourceOutline::defines(std::string_view name) const {
  return std::ranges::count(definitions, name, &FunctionDefinition::name) > 0;
}

SourceOutline outline_of(std::string_view source) {
  const std::string text = decode_text_file(source);
  const Tokens tokens = tokens_of(text);
  SourceOutline outline;
  std::size_t statement = 0;
  int depth = 0;  // of braces, but for those of namespaces and extern "C"
  int namespaces = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view token = tokens[at];
    if (at > 0 && (token == "(" || token == "<") && is_word_letter(tokens[at - 1].front()))
      outline.called.emplace(tokens[at - 1]);
    if (token == "{") {
      const auto head = std::span(tokens).subspan(statement, at - statement);
      const bool opens_namespace = depth == 0 && std::ranges::count(head, "namespace") > 0;
      const auto function = depth == 0 ? function_headed(head, namespaces > 0) : std::nullopt;
      if (function) outline.definitions.push_back(*function);
      if (opens_namespace) ++namespaces;
      if (!opens_namespace && (head.size() != 1 || head.front() != "extern")) ++depth;
    }
    if (token == "}" && depth == 0) namespaces = std::max(namespaces - 1, 0);
    if (token == "}") depth = std::max(depth - 1, 0);
    if (token == "{" || token == "}" || token == ";") statement = at + 1;
  }
  return outline;
}

std::vector<std::string> files_defining(const Sources& sources, std::string_view name) {
  std::set<std::string> with_function;
  std::set<std::string> with_kernel;
  for (const Unit& unit : choose_units(sources)) {
    for (const FunctionDefinition& definition : outline_of(sources.at(unit.source)).definitions) {
      if (definition.name == name && definition.is_global_symbol)
        (definition.is_kernel ? with_kernel : with_function).insert(unit.source);
    }
  }
  const std::set<std::string>& files = with_function.empty() ? with_kernel : with_function;
  return {files.begin(), files.end()};
}

}  // namespace warpgrade
