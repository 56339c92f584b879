#include "system/text/encoding.hpp"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>
#include <utf8proc.h>

#include <memory>
#include <span>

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

// The Unicode encoding that ICU detects, or null. Its guesses at code pages rest on letter statistics, and
// are not used: they take a short English text in UTF-8 for Windows-1252.
const char* unicode_encoding_of(std::string_view bytes) {
  constexpr int without_evidence = 20;  // its confidence that a text with one stray NUL is UTF-16
  // It overlooks a last byte that is no UTF-8, unless something follows.
  const std::string sample = std::string(bytes) + "\n";
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), sample.data(), static_cast<std::int32_t>(sample.size()), &status);
  std::int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch* match : std::span(matches, count)) {
    const char* name = ucsdet_getName(match, &status);
    const bool is_likely = ucsdet_getConfidence(match, &status) > without_evidence;
    if (contains(name, "UTF-8") || (contains(name, "UTF") && is_likely)) return name;
  }
  return nullptr;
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

SavedText decode_saved_text(std::string_view bytes, const char* code_page) {
  const char* unicode = unicode_encoding_of(bytes);
  SavedText saved{.encoding = unicode != nullptr ? unicode : code_page, .is_unicode = unicode != nullptr};
  icu::UnicodeString(bytes.data(), static_cast<std::int32_t>(bytes.size()), saved.encoding.c_str())
      .toUTF8String(saved.text);
  saved.has_mark = saved.text.starts_with(byte_order_mark);
  if (saved.has_mark) saved.text.erase(0, byte_order_mark.size());
  return saved;
}

std::string encode_saved_text(const SavedText& saved) {
  const auto text =
      icu::UnicodeString::fromUTF8(fmt::format("{}{}", saved.has_mark ? byte_order_mark : "", saved.text));
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(saved.encoding.c_str(), &status));
  ucnv_setSubstString(converter.getAlias(), u"?", 1, &status);
  std::string bytes(UCNV_GET_MAX_BYTES_FOR_STRING(text.length(), 4), '\0');
  bytes.resize(
      text.extract(bytes.data(), static_cast<std::int32_t>(bytes.size()), converter.getAlias(), status));
  return bytes;
}

std::string decode_text(std::string_view bytes) {
  return replace_all(replace_all(decode_saved_text(bytes).text, "\r\n", "\n"), "\r", "\n");
}

std::string decode_text_file(std::string_view bytes) {
  if (bytes.starts_with(byte_order_mark)) return std::string(bytes.substr(byte_order_mark.size()));
  // Most sources end here, without the cost of detection.
  if (bytes.find('\0') == std::string_view::npos) return std::string(bytes);
  SavedText saved = decode_saved_text(bytes);
  return saved.is_unicode ? std::move(saved.text) : std::string(bytes);
}

std::string decode_file_name(std::string_view bytes) {
  return mapped(decode_saved_text(bytes, "IBM437").text, UTF8PROC_STABLE | UTF8PROC_COMPOSE);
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
