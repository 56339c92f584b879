#include "authoring/draft/call_site.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <set>

#include <fmt/format.h>

#include "protocol/scalar.hpp"
#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "task/formula.hpp"

namespace warpgrade::draft {
namespace {

bool is_number_type(const std::string& word) {
  static const std::set<std::string> types = {"int",    "unsigned", "long",     "size_t",  "float",
                                              "double", "uint",     "uint32_t", "int64_t", "auto"};
  return types.contains(word);
}

std::optional<Tokens> definition_in(const Tokens& tokens, const std::string& name) {
  for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
    const std::string& before = tokens[at - 1];
    if (tokens[at] != name || !(is_number_type(before) || before == "dim3" || before == ",")) continue;
    std::size_t end = at + 1;
    while (end < tokens.size() && tokens[end] != ";" && tokens[end] != "," && tokens[end] != ")")
      end = closing_bracket(tokens, end) + 1;
    Tokens value(tokens.begin() + static_cast<std::ptrdiff_t>(at + 1),
                 tokens.begin() + static_cast<std::ptrdiff_t>(std::min(end, tokens.size())));
    if (value.size() < 2) continue;
    if (value.front() == "=") value.erase(value.begin());
    if (value.front() == "{" || tokens[at + 1] == "(") value.insert(value.begin(), "dim3");
    if (tokens[at + 1] == "=" || value.front() == "dim3") return value;
  }
  return std::nullopt;
}

}  // namespace

// Throws InputError at whatever it cannot follow.
class CallSite::Translator {
 public:
  struct Term {
    std::string text;
    bool is_whole = true;  // C++ rounds the quotient of two such down, and a formula does not
  };

  // `steps` is shared by all that one expression leads to, as macros can refer to each other without end.
  Translator(const CallSite& site, Tokens tokens, bool names_parameters, int& steps)
      : site_(site), tokens_(std::move(tokens)), names_parameters_(names_parameters), steps_(steps) {}

  Term whole() {
    Term term = sum();
    if (accept("<<")) term.text = fmt::format("{} * 2^{}", bracketed(term).text, bracketed(sum()).text);
    require(at_ == tokens_.size());
    const Formula formula(term.text, parameter_names());
    if (formula.names().empty()) term.text = fmt::to_string(formula.evaluate({}));
    return term;
  }

  std::vector<Tokens> components() {
    spend_step();
    if (tokens_.size() > 1 && tokens_.front() == "dim3") return bracketed_list(tokens_, 1);
    const std::optional<Tokens> value =
        tokens_.size() == 1 ? site_.definition_of(tokens_.front()) : std::nullopt;
    return value && mentions(*value, "dim3") ? nested(*value).components() : std::vector<Tokens>{tokens_};
  }

 private:
  static void require(bool condition) {
    if (!condition) throw InputError("the expression cannot be followed");
  }

  static Term bracketed(Term term) {
    const std::size_t open = term.text.find_first_of(" (");
    const bool is_atom =
        open == std::string::npos || (term.text[open] == '(' && is_one_call(term.text, open));
    if (!is_atom) term.text = "(" + term.text + ")";
    return term;
  }

  static bool is_one_call(const std::string& text, std::size_t open) {
    int depth = 0;
    for (std::size_t at = open; at + 1 < text.size(); ++at) {
      depth += static_cast<int>(text[at] == '(') - static_cast<int>(text[at] == ')');
      if (depth == 0) return false;
    }
    return true;
  }

  std::vector<std::string> parameter_names() const {
    std::vector<std::string> names;
    names.reserve(site_.arguments_.size());
    for (const auto& argument : site_.arguments_) names.push_back(argument.first);
    return names;
  }

  void spend_step() { require(--steps_ > 0); }
  Translator nested(Tokens tokens) const { return {site_, std::move(tokens), names_parameters_, steps_}; }
  bool is_next(std::string_view token) const { return at_ < tokens_.size() && tokens_[at_] == token; }

  bool accept(std::string_view token) {
    const bool found = is_next(token);
    at_ += found ? 1 : 0;
    return found;
  }

  std::vector<Tokens> take_list() {
    require(is_next("("));
    const std::size_t open = at_;
    at_ = closing_bracket(tokens_, open) + 1;
    std::vector<Tokens> items = bracketed_list(tokens_, open);
    require(!items.empty() && !items.front().empty());
    return items;
  }

  Term sum() {
    Term left = product();
    while (is_next("+") || is_next("-")) {
      const std::string sign = tokens_[at_++];
      const Term right = product();
      left = {fmt::format("{} {} {}", left.text, sign, right.text), left.is_whole && right.is_whole};
    }
    return left;
  }

  Term product() {
    Term left = factor();
    while (is_next("*") || is_next("/")) {
      const std::string sign = tokens_[at_++];
      const Term right = factor();
      left = {fmt::format("{} {} {}", left.text, sign, right.text), left.is_whole && right.is_whole};
      if (sign == "/" && left.is_whole) left.text = "floor(" + left.text + ")";
    }
    return left;
  }

  static Term cast(const std::string& type, const Term& value) {
    if (type == "float" || type == "double") return {value.text, false};
    return {value.is_whole ? value.text : "floor(" + value.text + ")"};
  }

  Term factor() {
    spend_step();
    if (is_next("(")) {
      const Tokens inner = take_list().front();
      return std::ranges::all_of(inner, is_number_type) ? cast(inner.back(), factor())
                                                        : bracketed(nested(inner).whole());
    }
    if (accept("std")) require(accept("::"));
    require(at_ < tokens_.size());
    const std::string word = tokens_[at_++];
    if (std::isdigit(static_cast<unsigned char>(word.front())) != 0)
      return {fmt::to_string(std::strtod(replace_all(word, "'", "").c_str(), nullptr)), !contains(word, ".")};
    if (word == "static_cast") {
      const std::size_t open =
          std::ranges::find(tokens_.begin() + static_cast<std::ptrdiff_t>(at_), tokens_.end(), "(") -
          tokens_.begin();
      require(open >= at_ + 3);
      at_ = open;
      return cast(tokens_[open - 2], factor());
    }
    return is_next("(") ? function_call(word) : variable(word);
  }

  Term function_call(const std::string& name) {
    if (is_number_type(name)) return cast(name, factor());
    const std::vector<Tokens> arguments = take_list();
    if (name == "sizeof") {
      const std::optional<Scalar> type = scalar_named(fmt::format("{}", fmt::join(arguments.front(), " ")));
      require(type.has_value());
      return {fmt::to_string(size_of(*type))};
    }
    const Term first = nested(arguments.front()).whole();
    if (name == "ceil" || name == "ceilf")
      return {first.is_whole ? bracketed(first).text : "ceil(" + first.text + ")"};
    require(arguments.size() == 2);
    const Term second = nested(arguments.back()).whole();
    if (name == "min" || name == "max") return {fmt::format("{}({}, {})", name, first.text, second.text)};
    // Courses call it cdiv, ceil_div, divUp and the like.
    require(contains(lower_case(name), "div"));
    return {fmt::format("ceil({} / {})", bracketed(first).text, bracketed(second).text)};
  }

  Term variable(const std::string& name) {
    if (accept(".")) {
      require(at_ < tokens_.size());
      const std::size_t axis = std::string_view("xyz").find(tokens_[at_++]);
      require(axis != std::string_view::npos);
      const std::vector<Tokens> parts = nested({name}).components();
      return axis < parts.size() ? bracketed(nested(parts[axis]).whole()) : Term{"1"};
    }
    for (const auto& [parameter, argument] : site_.arguments_) {
      if (names_parameters_ && argument == Tokens{name}) return {parameter};
    }
    const std::optional<Tokens> value = site_.definition_of(name);
    require(value.has_value());
    return bracketed(nested(*value).whole());
  }

  const CallSite& site_;
  Tokens tokens_;
  bool names_parameters_;
  int& steps_;
  std::size_t at_ = 0;
};

namespace {

// Gives nothing if the translation fails.
template <typename Translate>
auto attempt_translation(Translate translate) -> std::optional<decltype(translate(std::declval<int&>()))> {
  int steps = 500;
  try {
    return translate(steps);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace

CallSite::CallSite(Call call, const Function& callee, const Function& caller,
                   std::vector<const Outline*> files)
    : call_(std::move(call)), caller_(caller), files_(std::move(files)) {
  for (std::size_t index = 0; index < std::min(callee.parameters.size(), call_.arguments.size()); ++index)
    arguments_[callee.parameters[index]] = call_.arguments[index];
}

std::optional<std::string> CallSite::formula(const Tokens& expression) const {
  return attempt_translation(
      [&](int& steps) { return Translator(*this, expression, true, steps).whole().text; });
}

std::optional<std::vector<std::string>> CallSite::dimensions(const Tokens& expression) const {
  return attempt_translation([&](int& steps) {
    std::vector<std::string> formulas;
    for (const Tokens& part : Translator(*this, expression, true, steps).components())
      formulas.push_back(Translator(*this, part, true, steps).whole().text);
    while (formulas.size() > 1 && formulas.back() == "1") formulas.pop_back();
    if (formulas.empty()) formulas.emplace_back("1");
    return formulas;
  });
}

std::optional<double> CallSite::constant_for(const std::string& parameter) const {
  return attempt_translation([&](int& steps) {
    const Tokens argument = arguments_.contains(parameter) ? arguments_.at(parameter) : Tokens();
    return std::strtod(Translator(*this, argument, false, steps).whole().text.c_str(), nullptr);
  });
}

std::optional<std::string> CallSite::allocation_for(const std::string& parameter) const {
  if (!arguments_.contains(parameter) || arguments_.at(parameter).size() != 1) return std::nullopt;
  for (const Call& call : calls_in(caller_.body)) {
    if (call.callee.starts_with("cudaMalloc") && call.arguments.size() >= 2 &&
        mentions(call.arguments[0], arguments_.at(parameter).front()))
      return formula(call.arguments[1]);
  }
  return std::nullopt;
}

std::optional<Tokens> CallSite::definition_of(const std::string& name) const {
  if (auto local = definition_in(caller_.body, name)) return local;
  for (const Outline* file : files_) {
    if (file->macros.contains(name)) return file->macros.at(name);
    if (auto global = definition_in(file->tokens, name)) return global;
  }
  return std::nullopt;
}

}  // namespace warpgrade::draft
