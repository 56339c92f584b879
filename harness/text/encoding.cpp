#include "text/encoding.hpp"

#include <iconv.h>
#include <utf8proc.h>

#include <fmt/format.h>

#include "text/strings.hpp"

namespace warpgrade {
namespace {

struct Character {
  utf8proc_int32_t code = -1;  // negative for an invalid byte
  std::size_t size = 1;
};

Character first_character(std::string_view text) {
  Character character;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                     static_cast<utf8proc_ssize_t>(text.size()), &character.code);
  if (size > 0) character.size = size;
  return character;
}

bool is_harmless(utf8proc_int32_t code) {
  if (code == '\n' || code == '\t') return true;
  const bool reorders_text = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return code >= 0 && !reorders_text && utf8proc_category(code) != UTF8PROC_CATEGORY_CC;
}

// Source and spec files start with an ASCII character, which shows the byte order when there is no mark.
const char* utf16_flavour(std::string_view bytes) {
  if (bytes.size() < 2 || bytes.size() % 2 != 0) return nullptr;
  if (bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0)) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0)) return "UTF-16BE";
  return nullptr;
}

std::string from_utf16(std::string input, const char* flavour) {
  iconv_t converter = iconv_open("UTF-8", flavour);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return input;
  std::string output(input.size() * 2, '\0');
  char* in = input.data();
  char* out = output.data();
  std::size_t in_left = input.size();
  std::size_t out_left = output.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  output.resize(output.size() - out_left);
  return in_left == 0 ? output : input;
}

}  // namespace

std::string printable(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    if (bytes.starts_with("\r\n")) bytes.remove_prefix(1);
    const Character character = first_character(bytes);
    const std::string_view encoded = bytes.substr(0, character.size);
    if (is_harmless(character.code)) {
      text += encoded;
    } else {
      for (const char byte : encoded) text += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    }
    bytes.remove_prefix(character.size);
  }
  return text;
}

std::string printable_line(std::string_view bytes) {
  return replace_all(replace_all(printable(bytes), "\n", "\\x0a"), "\t", "\\x09");
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const Character character = first_character(text);
    width += character.code < 0 ? 1 : utf8proc_charwidth(character.code);
    text.remove_prefix(character.size);
  }
  return width;
}

std::string decode_text_file(std::string_view bytes) {
  std::string text(bytes);
  if (const char* flavour = utf16_flavour(bytes)) text = from_utf16(text, flavour);
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  if (text.starts_with(mark)) text.erase(0, mark.size());
  return text;
}

}  // namespace warpgrade
