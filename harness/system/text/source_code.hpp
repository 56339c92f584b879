// Looking at C++ source as text, for labels and guesses. No verdict may rest on this.
#pragma once

#include <string>
#include <string_view>

namespace warpgrade {

// The code with a space in place of each comment. String literals stay as they are.
std::string without_comments(std::string_view code);

constexpr bool is_identifier_character(char character) {
  return character == '_' || (character >= '0' && character <= '9') ||
         (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
}

}  // namespace warpgrade
