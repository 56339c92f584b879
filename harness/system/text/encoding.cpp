#include "system/text/encoding.hpp"

#include <iconv.h>
#include <utf8proc.h>

#include <memory>
#include <optional>

#include <fmt/format.h>

#include "system/text/strings.hpp"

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

// Nothing if the input is not in the encoding, or the system lacks a converter.
std::optional<std::string> converted(std::string input, const std::string& from, const std::string& to) {
  iconv_t converter = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string output(input.size() * 4, '\0');
  char* in = input.data();
  char* out = output.data();
  std::size_t in_left = input.size();
  std::size_t out_left = output.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  output.resize(output.size() - out_left);
  return in_left == 0 ? std::optional(output) : std::nullopt;
}

bool is_utf8(std::string_view bytes) {
  while (!bytes.empty()) {
    const Character character = first_character(bytes);
    if (character.code < 0) return false;
    bytes.remove_prefix(character.size);
  }
  return true;
}

std::string mapped(std::string_view text, int options) {
  utf8proc_uint8_t* result = nullptr;
  const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                 static_cast<utf8proc_ssize_t>(text.size()), &result,
                                 static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owned(result, std::free);
  return size < 0 ? std::string(text) : std::string(reinterpret_cast<const char*>(result), size);
}

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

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
  if (const char* flavour = utf16_flavour(bytes)) text = converted(text, flavour, "UTF-8").value_or(text);
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  return text;
}

SavedText decode_saved_text(std::string_view bytes) {
  SavedText saved{std::string(bytes)};
  const char* wide = utf16_flavour(bytes);
  if (wide != nullptr || !is_utf8(bytes)) {
    // Windows-1252 leaves five bytes undefined, and Latin-1 none.
    for (const char* encoding : {wide != nullptr ? wide : "WINDOWS-1252", "ISO-8859-1"}) {
      if (auto text = converted(saved.text, encoding, "UTF-8")) {
        saved = {std::move(*text), encoding};
        break;
      }
    }
  }
  saved.has_mark = saved.text.starts_with(byte_order_mark);
  if (saved.has_mark) saved.text.erase(0, byte_order_mark.size());
  return saved;
}

std::string encode_saved_text(const SavedText& saved) {
  const std::string text = fmt::format("{}{}", saved.has_mark ? byte_order_mark : "", saved.text);
  return converted(text, "UTF-8", saved.encoding + "//TRANSLIT").value_or(text);
}

std::string decode_file_name(std::string_view bytes) {
  const std::string name(bytes);
  return mapped(is_utf8(name) ? name : converted(name, "CP437", "UTF-8").value_or(name),
                UTF8PROC_STABLE | UTF8PROC_COMPOSE);
}

std::vector<std::string> folded_words(std::string_view text) {
  const std::string plain = mapped(
      text, UTF8PROC_COMPAT | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK | UTF8PROC_IGNORE);
  std::vector<std::string> words(1);
  for (std::string_view rest = plain; !rest.empty();) {
    const Character character = first_character(rest);
    const char group = character.code < 0 ? 'C' : *utf8proc_category_string(character.code);
    if (group == 'L' || group == 'N') {
      words.back() += rest.substr(0, character.size);
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
    rest.remove_prefix(character.size);
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

std::string folded(std::string_view text) {
  return fmt::format("{}", fmt::join(folded_words(text), ""));
}

}  // namespace warpgrade
