#include "task/signature.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "task/type_probe.hpp"

namespace warpgrade {
namespace {

// A type, and perhaps a name, as a parameter is written.
struct Declarator {
  std::vector<std::string> words;  // without qualifiers and signs
  std::string signs;               // each * and &
  bool is_const = false;

  std::string spelling() const { return fmt::format("{}", fmt::join(words, " ")); }

  // C++ has many ways to write one integer type: "long unsigned int" is "unsigned long".
  std::optional<Scalar> scalar() const {
    if (spelling() == "bool") return Scalar::u8;
    if (spelling() == "ptrdiff_t" || spelling() == "std::ptrdiff_t") return Scalar::i64;
    Declarator plain = *this;
    std::stable_partition(plain.words.begin(), plain.words.end(),
                          [](const std::string& word) { return word == "unsigned"; });
    if (std::erase(plain.words, "signed") + std::erase(plain.words, "int") > 0 && plain.words.empty())
      return Scalar::i32;
    return scalar_named(plain.spelling());
  }
};

Declarator read_declarator(std::string_view text) {
  constexpr std::array<std::string_view, 5> qualifiers = {"const", "volatile", "__restrict__", "__restrict",
                                                          "restrict"};
  Declarator declarator;
  if (trim(text).ends_with("[]")) {
    text = text.substr(0, text.rfind('['));
    declarator.signs = "*";
  }
  const std::string spaced = replace_all(replace_all(std::string(text), "*", " * "), "&", " & ");
  for (const std::string& part : split(replace_all(spaced, "\n", " "), ' ')) {
    const std::string_view word = trim(part);
    declarator.is_const |= word == "const";
    if (word == "*" || word == "&") {
      declarator.signs += word;
    } else if (!word.empty() && std::ranges::count(qualifiers, word) == 0) {
      declarator.words.emplace_back(word);
    }
  }
  return declarator;
}

// Nothing unless it is a number, or a pointer or a reference to one.
std::optional<Parameter> read_plain_parameter(std::string_view text, std::vector<std::string>& types) {
  Declarator declarator = read_declarator(text);
  if (declarator.words.size() < 2 || declarator.scalar())
    throw InputError(fmt::format("'{}' needs a type and a name", trim(text)));
  Parameter parameter{declarator.words.back()};
  declarator.words.pop_back();
  if (!is_identifier(parameter.name)) return std::nullopt;
  if (declarator.signs.starts_with("**"))
    throw InputError(fmt::format("'{}' is a pointer to a pointer", parameter.name));
  const std::optional<Scalar> scalar = declarator.scalar();
  if (!scalar || declarator.signs.size() > 1) return std::nullopt;
  parameter.type = *scalar;
  if (declarator.spelling() == "bool")
    parameter.type.fields.front().enumerators = {{"false", 0}, {"true", 1}};
  if (declarator.signs == "*") parameter.passing = Passing::pointer;
  if (declarator.signs == "&")
    parameter.passing = declarator.is_const ? Passing::const_reference : Passing::reference;
  types.push_back(declarator.spelling() + declarator.signs);
  return parameter;
}

// Most entries have only plain numbers, and their specs then load without a compiler.
bool read_plain_types(const Declaration& declaration, Signature& signature) {
  const Declarator result = read_declarator(return_type_of(declaration));
  if (!result.signs.empty()) throw InputError("the entry cannot return a pointer or a reference");
  if (result.scalar()) signature.returns = *result.scalar();
  bool are_plain = signature.returns || result.spelling() == "void";
  std::vector<std::string> types;
  for (const std::string& text : split_parameters(declaration.parameters)) {
    const std::optional<Parameter> parameter = read_plain_parameter(text, types);
    are_plain = are_plain && parameter;
    if (!parameter) continue;
    if (std::ranges::count(signature.parameters, parameter->name, &Parameter::name) > 0)
      throw InputError(fmt::format("two parameters are named '{}'", parameter->name));
    signature.parameters.push_back(*parameter);
  }
  signature.parameter_types = fmt::format("{}", fmt::join(types, ", "));
  return are_plain;
}

void check_kernel(const Signature& signature) {
  if (signature.returns) throw InputError("a kernel returns void");
  for (const Parameter& parameter : signature.parameters) {
    if (parameter.passing == Passing::reference || parameter.passing == Passing::const_reference)
      throw InputError(fmt::format("a kernel cannot take the reference '{}'", parameter.name));
  }
}

}  // namespace

std::vector<Slot> slots_of(const Signature& entry) {
  std::vector<Slot> slots;
  for (const Parameter& parameter : entry.parameters) {
    if (parameter.is_buffer()) {
      slots.push_back(
          {parameter.name, {.scalar = Scalar::u64, .pointee = std::make_shared<DataType>(parameter.type)}});
      continue;
    }
    for (const Field& field : parameter.type.fields) slots.push_back({parameter.name + field.path, field});
  }
  return slots;
}

Signature parse_signature(std::string_view text, const Sources& headers) {
  constexpr std::size_t longest = 4000;
  text = trim(text);
  if (text.size() > longest) throw InputError(fmt::format("it is longer than {} characters", longest));
  if (text.ends_with(';')) text = trim(text.substr(0, text.size() - 1));
  const std::optional<Declaration> declaration = split_declaration(text);
  if (!declaration) throw InputError("expected a declaration such as 'void scale(float* data, int n)'");
  const std::string result = return_type_of(*declaration);
  if (result.empty() || !is_identifier(declaration->unqualified_name()))
    throw InputError(fmt::format("'{}' needs a type and a name", trim(text.substr(0, text.find('(')))));
  if (result.starts_with('<'))
    throw InputError("name one instance of the template, as in 'void scan<int>(int* data, int n)'");
  if (contains(result, "__device__"))
    throw InputError(
        "a __device__ function cannot be the entry; it is a host function or a __global__ kernel");

  Signature signature{std::string(text), declaration->name, declaration->template_arguments,
                      contains(declaration->before_name, "__global__")};
  if (!read_plain_types(*declaration, signature)) probe_types(*declaration, headers, signature);
  if (signature.is_kernel) check_kernel(signature);
  return signature;
}

bool is_callable_as(const Signature& entry, std::string_view demangled) {
  // extern "C" leaves no types to compare.
  if (demangled == entry.unqualified_name()) return entry.template_arguments.empty();
  if (demangled.ends_with(") const")) demangled = demangled.substr(0, demangled.rfind(' '));
  const std::optional<Declaration> found = split_declaration(demangled);
  if (!found || found->name != entry.name ||
      found->template_arguments.empty() != entry.template_arguments.empty())
    return false;
  return std::ranges::equal(
      split_parameters(entry.parameter_types), split_parameters(found->parameters),
      [](const std::string& wanted_text, const std::string& given_text) {
        const Declarator wanted = read_declarator(wanted_text);
        const Declarator given = read_declarator(given_text);
        return wanted.signs == given.signs &&
               (wanted.scalar() ? wanted.scalar() == given.scalar() : wanted.words == given.words);
      });
}

}  // namespace warpgrade
