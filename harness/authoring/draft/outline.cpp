#include "authoring/draft/outline.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "system/text/strings.hpp"
#include "task/formula.hpp"

namespace warpgrade::draft {
namespace {

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

std::size_t literal_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text.front() && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

// Of the token, comment or space with which the text starts.
std::size_t token_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (text.front() == '"' || text.front() == '\'') return literal_length(text);
  if (is_word_letter(text.front())) {
    const bool is_number = std::isdigit(static_cast<unsigned char>(text.front())) != 0;
    return std::ranges::find_if_not(text,
                                    [&](char letter) {
                                      return is_word_letter(letter) ||
                                             (is_number && (letter == '.' || letter == '\''));
                                    }) -
           text.begin();
  }
  for (const std::string_view sign : {"<<<", ">>>", "<<", "::", "->", "==", "!=", "<=", ">=",     "+=",  "-=",
                                      "*=",  "/=",  "|=", "&=", "^=", "++", "--", "&&", "\\\r\n", "\\\n"}) {
    if (text.starts_with(sign)) return sign.size();
  }
  return 1;
}

void read_tokens(std::string_view source, Outline& outline) {
  Tokens directive;
  const auto end_directive = [&] {
    if (directive.size() > 3 && directive[1] == "define" && directive[2] != "(")
      outline.macros.try_emplace(directive[2], directive.begin() + 3, directive.end());
    directive.clear();
  };
  while (!source.empty()) {
    const std::string_view token = source.substr(0, token_length(source));
    source.remove_prefix(token.size());
    if (token == "\n") end_directive();
    if (trim(token).empty() || token.starts_with("//") || token.starts_with("/*") || token.starts_with('\\'))
      continue;
    // A macro with parameters has no space before them, and gets a name that end_directive() passes over.
    const bool has_parameters = directive.size() == 2 && source.starts_with('(');
    (token == "#" || !directive.empty() ? directive : outline.tokens)
        .emplace_back(has_parameters ? "(" : token);
  }
  end_directive();
}

Tokens slice(const Tokens& tokens, std::size_t start, std::size_t end) {
  return {tokens.begin() + static_cast<std::ptrdiff_t>(start),
          tokens.begin() + static_cast<std::ptrdiff_t>(end)};
}

std::string spelled(const Tokens& tokens) {
  std::string text;
  for (const std::string& token : tokens) {
    const bool needs_space = !text.empty() && is_word_letter(token.front()) &&
                             (is_word_letter(text.back()) || contains("*&,>", {&text.back(), 1}));
    text += (needs_space ? " " : "") + token;
  }
  return text;
}

// Without what is no part of a declaration as a spec has it.
Tokens without_attributes(const Tokens& head) {
  Tokens kept;
  for (std::size_t at = 0; at < head.size(); ++at) {
    if (head[at] == "__launch_bounds__" || head[at] == "__attribute__") {
      at = closing_bracket(head, at + 1);
    } else if (head[at] != "extern" && head[at] != "\"C\"" && head[at] != "static" &&
               head[at] != "__host__") {
      kept.push_back(head[at]);
    }
  }
  return kept;
}

void add_function(const Tokens& written_head, Tokens body, const std::string& scope, Outline& outline) {
  const Tokens head = without_attributes(written_head);
  const std::size_t open = std::ranges::find(head, "(") - head.begin();
  if (open < 2 || open == head.size() || !is_identifier(head[open - 1]) ||
      mentions(slice(head, 0, open), "="))
    return;
  Function function{
      .name = head[open - 1], .body = std::move(body), .is_kernel = mentions(head, "__global__")};
  function.is_external = !mentions(written_head, "static") && !mentions(head, "inline") &&
                         !mentions(head, "__device__") && !scope.starts_with("::") &&
                         !contains(scope, "::::");
  function.is_plain = head[open - 2] != "::" && head.front() != "template";
  function.qualified_name =
      scope + (open > 2 && head[open - 2] == "::" ? head[open - 3] + "::" : "") + function.name;
  std::string parameters;
  for (Tokens parameter : bracketed_list(head, open)) {
    parameter.erase(std::ranges::find(parameter, "="), parameter.end());
    const auto end_of_name = std::ranges::find(parameter, "[");
    if (end_of_name - parameter.begin() < 2) continue;
    function.parameters.push_back(*(end_of_name - 1));
    parameters += (parameters.empty() ? "" : ", ") + spelled(parameter);
  }
  function.declaration =
      spelled(slice(head, 0, open - 1)) + " " + scope + function.name + "(" + parameters + ")";
  outline.functions.push_back(std::move(function));
}

void read_functions(Outline& outline) {
  const Tokens& tokens = outline.tokens;
  std::vector<std::string> scopes = {""};  // "geo::" within namespace geo
  std::size_t start = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] == "}" && scopes.size() > 1) scopes.pop_back();
    if (tokens[at] == "{") {
      const Tokens head = slice(tokens, start, at);
      if (!head.empty() && head.front() == "namespace") {
        scopes.push_back(scopes.back() + spelled(slice(head, 1, head.size())) + "::");
      } else if (head == Tokens{"extern", "\"C\""}) {
        scopes.push_back(scopes.back());
      } else {
        const std::size_t open = std::exchange(at, closing_bracket(tokens, at));
        add_function(head, slice(tokens, open + 1, at), scopes.back(), outline);
        if (at == tokens.size()) return;
      }
    }
    if (tokens[at] == "{" || tokens[at] == "}" || tokens[at] == ";") start = at + 1;
  }
}

int depth_change(const std::string& token) {
  if (token == "(" || token == "[" || token == "{" || token == "<<<") return 1;
  return token == ")" || token == "]" || token == "}" ? -1 : 0;
}

}  // namespace

bool Outline::has_kernel() const {
  return std::ranges::any_of(functions, &Function::is_kernel) || mentions(tokens, "<<<");
}

const Function* Outline::function(std::string_view name) const {
  const auto found = std::ranges::find(functions, name, &Function::name);
  return found == functions.end() ? nullptr : &*found;
}

Outline outline_of(std::string_view source) {
  Outline outline;
  read_tokens(source, outline);
  // A launch's end becomes an ordinary bracket. Elsewhere the same letters close three templates.
  bool is_in_launch = false;
  for (std::string& token : outline.tokens) {
    if (token == "<<<") is_in_launch = true;
    if (token == ">>>" && std::exchange(is_in_launch, false)) token = ")";
  }
  read_functions(outline);
  return outline;
}

std::size_t closing_bracket(const Tokens& tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < tokens.size(); ++at) {
    depth += depth_change(tokens[at]);
    if (depth <= 0) return at;
  }
  return tokens.size();
}

std::vector<Tokens> bracketed_list(const Tokens& tokens, std::size_t open) {
  std::vector<Tokens> items;
  const std::size_t close = closing_bracket(tokens, open);
  int depth = 0;
  for (std::size_t at = open + 1; at < close; ++at) {
    depth += depth_change(tokens[at]);
    const bool separates = depth == 0 && tokens[at] == ",";
    if (items.empty() || separates) items.emplace_back();
    if (!separates) items.back().push_back(tokens[at]);
  }
  return items;
}

std::vector<Call> calls_in(const Tokens& body) {
  std::vector<Call> calls;
  for (std::size_t at = 0; at + 1 < body.size(); ++at) {
    if (!is_identifier(body[at])) continue;
    if (body[at + 1] == "(") calls.push_back({body[at], {}, bracketed_list(body, at + 1)});
    if (body[at + 1] == "<<<") {
      calls.push_back(
          {body[at], bracketed_list(body, at + 1), bracketed_list(body, closing_bracket(body, at + 1) + 1)});
    }
  }
  return calls;
}

bool mentions(const Tokens& tokens, std::string_view token) {
  return std::ranges::find(tokens, token) != tokens.end();
}

}  // namespace warpgrade::draft
