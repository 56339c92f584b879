// Splits PTX into tokens. A word runs over dots, so "ld.global.f32" and "%tid.x" are one each.
#pragma once

#include <string>
#include <string_view>

#include "simulator/ptx/syntax.hpp"

namespace warpgrade::ptx {

class Lexer {
 public:
  explicit Lexer(std::string_view text) : rest_(text) { advance(); }

  // Empty at the end.
  std::string_view peek() const { return token_; }
  // Throws Unsupported at the end.
  std::string_view take();
  bool accept(std::string_view token);
  void expect(std::string_view token);

  bool at_number() const;
  Operand take_number();
  std::uint64_t take_count();
  std::string take_string();

  void skip_line();
  unsigned line() const { return line_; }
  // Up to and including the token, or the brace that closes the next opening one.
  void skip_past(std::string_view token);
  void skip_braces();

  [[noreturn]] void fail(std::string_view expected) const;

 private:
  void skip_blanks();
  void advance();

  std::string_view rest_;
  std::string_view token_;
  unsigned line_ = 1;
};

}  // namespace warpgrade::ptx
