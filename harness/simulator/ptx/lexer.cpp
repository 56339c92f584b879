#include "simulator/ptx/lexer.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include <fmt/format.h>

namespace warpgrade::ptx {
namespace {

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool is_word_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || is_digit(letter) ||
         letter == '_' || letter == '$' || letter == '%' || letter == '.';
}

std::size_t word_length(std::string_view text) {
  const bool decimal =
      is_digit(text[0]) && (text.size() < 2 || is_digit(text[1]) || text[1] == '.' || text[1] == 'e');
  std::size_t end = 1;
  while (end < text.size()) {
    const bool exponent_sign =
        decimal && (text[end] == '-' || text[end] == '+') && (text[end - 1] | 0x20) == 'e';
    if (text.substr(end).starts_with("::")) {
      end += 2;
    } else if ((is_word_letter(text[end]) && text[end] != '%' && !(text[0] == '.' && text[end] == '.')) ||
               exponent_sign) {
      ++end;
    } else {
      break;
    }
  }
  return end;
}

std::size_t string_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

template <typename T, typename... Base>
bool read_whole(std::string_view digits, T& value, Base... base) {
  const auto result = std::from_chars(digits.data(), digits.data() + digits.size(), value, base...);
  return result.ec == std::errc{} && result.ptr == digits.data() + digits.size();
}

bool read_number(std::string_view text, Operand& number) {
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | 0x20) : '\0';
  if (prefix == 'f' || prefix == 'd') {
    number.form = prefix == 'f' ? Operand::Form::f32 : Operand::Form::f64;
    return read_whole(text.substr(2), number.value, 16);
  }
  if (text.ends_with('U')) text.remove_suffix(1);
  if (prefix == 'x' || prefix == 'b') return read_whole(text.substr(2), number.value, prefix == 'x' ? 16 : 2);
  if (text.find_first_of(".eE") == std::string_view::npos)
    return read_whole(text, number.value, text[0] == '0' ? 8 : 10);
  double real = 0;
  if (!read_whole(text, real)) return false;
  number = {.form = Operand::Form::f64, .value = std::bit_cast<std::uint64_t>(real)};
  return true;
}

}  // namespace

void Lexer::skip_blanks() {
  while (!rest_.empty()) {
    std::size_t length = 1;
    if (rest_.starts_with("//")) {
      length = std::min(rest_.find('\n'), rest_.size());
    } else if (rest_.starts_with("/*")) {
      length = std::min(rest_.find("*/", 2), rest_.size() - 2) + 2;
    } else if (static_cast<unsigned char>(rest_[0]) > ' ') {
      return;
    }
    line_ += std::count(rest_.begin(), rest_.begin() + length, '\n');
    rest_.remove_prefix(length);
  }
}

void Lexer::advance() {
  skip_blanks();
  std::size_t length = rest_.empty() ? 0 : 1;
  if (length > 0 && is_word_letter(rest_[0])) length = word_length(rest_);
  if (rest_.starts_with('"')) length = string_length(rest_);
  token_ = rest_.substr(0, length);
  rest_.remove_prefix(length);
}

std::string_view Lexer::take() {
  const std::string_view token = token_;
  if (token.empty()) fail("more");
  advance();
  return token;
}

bool Lexer::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) fail(fmt::format("'{}'", token));
}

bool Lexer::at_number() const {
  return token_ == "-" || (!token_.empty() && is_digit(token_[0]));
}

Operand Lexer::take_number() {
  const bool negative = accept("-");
  Operand number;
  if (token_.empty() || !is_digit(token_[0]) || !read_number(token_, number)) fail("a number");
  advance();
  if (negative && number.form == Operand::Form::integer) number.value = 0 - number.value;
  if (negative && number.form != Operand::Form::integer)
    number.value ^= 1ULL << (number.form == Operand::Form::f32 ? 31 : 63);
  return number;
}

std::uint64_t Lexer::take_count() {
  constexpr std::uint64_t largest = 1ULL << 40;
  const Operand number = take_number();
  if (number.form != Operand::Form::integer || number.value > largest) fail("a smaller count before this");
  return number.value;
}

std::string Lexer::take_string() {
  if (token_.size() < 2 || !token_.starts_with('"')) fail("a string");
  std::string_view quoted = take();
  quoted = quoted.substr(1, quoted.size() - 2);
  std::string text;
  for (std::size_t at = 0; at < quoted.size(); ++at) {
    unsigned code = 0;
    if (quoted[at] == '\\' && at + 3 < quoted.size() && read_whole(quoted.substr(at + 1, 3), code, 8)) {
      text += static_cast<char>(code);
      at += 3;
    } else {
      if (quoted[at] == '\\' && at + 1 < quoted.size()) ++at;
      text += quoted[at];
    }
  }
  return text;
}

void Lexer::skip_line() {
  const unsigned line = line_;
  while (!token_.empty() && line_ == line) advance();
}

void Lexer::skip_past(std::string_view token) {
  while (take() != token) continue;
}

void Lexer::skip_braces() {
  skip_past("{");
  for (std::size_t depth = 1; depth > 0;) {
    const std::string_view token = take();
    if (token == "{") ++depth;
    if (token == "}") --depth;
  }
}

void Lexer::fail(std::string_view expected) const {
  throw Unsupported(fmt::format("PTX with '{}' on its line {}, where {} was expected", token_.substr(0, 40),
                                line_, expected));
}

}  // namespace warpgrade::ptx
