#include "task/signature.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "task/formula.hpp"

namespace warpgrade {
namespace {

struct Declarator {
  std::vector<std::string> words;  // without qualifiers and stars
  std::size_t stars = 0;

  std::string spelling() const { return fmt::format("{}", fmt::join(words, " ")); }

  // C++ has many ways to write one integer type: "long unsigned int" is "unsigned long".
  std::optional<Scalar> type() const {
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
    ++declarator.stars;
  }
  for (const std::string& part :
       split(replace_all(replace_all(std::string(text), "*", " * "), "\n", " "), ' ')) {
    const std::string_view word = trim(part);
    if (word == "*") {
      ++declarator.stars;
    } else if (!word.empty() && std::ranges::count(qualifiers, word) == 0) {
      declarator.words.emplace_back(word);
    }
  }
  return declarator;
}

std::string take_name(Declarator& declarator, std::string_view text) {
  if (declarator.words.size() < 2 || !is_identifier(declarator.words.back())) {
    throw InputError(fmt::format("'{}' needs a type and a name", trim(text)));
  }
  std::string name = declarator.words.back();
  declarator.words.pop_back();
  return name;
}

Scalar type_of(const Declarator& declarator) {
  const auto type = declarator.type();
  if (!type) {
    throw InputError(
        fmt::format("unknown type '{}'{}", declarator.spelling(),
                    suggest(declarator.spelling(), {"char", "unsigned char", "short", "int", "unsigned",
                                                    "long long", "size_t", "float", "double"})));
  }
  return *type;
}

std::vector<std::string> parameter_texts(std::string_view declaration) {
  const std::size_t open = declaration.find('(');
  const std::string_view list = trim(declaration.substr(open + 1, declaration.size() - open - 2));
  return list == "void" ? std::vector<std::string>{} : split(list, ',');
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

Signature parse_signature(std::string_view text, const std::map<std::string, std::string>& /*headers*/) {
  text = trim(text);
  if (text.ends_with(';')) text = trim(text.substr(0, text.size() - 1));
  if (!contains(text, "(") || !text.ends_with(')')) {
    throw InputError("expected a declaration such as 'void scale(float* data, int n)'");
  }
  Signature signature{.text = std::string(text)};
  const std::string_view head_text = text.substr(0, text.find('('));
  Declarator head = read_declarator(head_text);
  signature.name = take_name(head, head_text);
  if (head.stars > 0) throw InputError("the entry cannot return a pointer");
  if (head.spelling() != "void") signature.returns = type_of(head);

  for (const std::string& part : parameter_texts(text)) {
    Declarator declarator = read_declarator(part);
    const std::string name = take_name(declarator, part);
    if (declarator.stars > 1) throw InputError(fmt::format("'{}' is a pointer to a pointer", name));
    if (std::ranges::count(signature.parameters, name, &Parameter::name) > 0) {
      throw InputError(fmt::format("two parameters are named '{}'", name));
    }
    signature.parameters.push_back(
        {name, type_of(declarator), declarator.stars == 1 ? Passing::pointer : Passing::value});
  }
  return signature;
}

bool is_callable_as(const Signature& entry, std::string_view demangled) {
  if (demangled == entry.name) return true;  // extern "C" leaves no types to compare
  if (!demangled.starts_with(entry.name + "(") || !demangled.ends_with(')')) return false;
  return std::ranges::equal(entry.parameters, parameter_texts(demangled),
                            [](const Parameter& wanted, const std::string& text) {
                              const Declarator found = read_declarator(text);
                              return found.stars == (wanted.is_buffer() ? 1 : 0) &&
                                     found.type() == wanted.type.fields.front().scalar;
                            });
}

}  // namespace warpgrade
