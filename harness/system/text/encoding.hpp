// Makes text from outside safe to read, store and show.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpgrade {

// Valid UTF-8 that a terminal shows as it is: invalid bytes and control characters, but for
// line feeds and tabs, become \xNN.
std::string printable(std::string_view bytes);

// The same on a single line.
std::string printable_line(std::string_view bytes);

// The columns that printable text takes on a terminal.
std::size_t display_width(std::string_view text);

// A file that a person saved, with what it takes to save it the same way again.
struct SavedText {
  std::string text;  // UTF-8
  std::string encoding = "UTF-8";
  bool has_mark = false;   // a byte order mark, which `text` lacks
  bool is_unicode = true;  // else the encoding is an assumption, as bytes do not tell their code page
};

// The one decoder: UTF-8 or UTF-16, with or without a byte order mark, or else the code page.
SavedText decode_saved_text(std::string_view bytes, const char* code_page = "windows-1252");
// A character that the encoding lacks becomes a question mark.
std::string encode_saved_text(const SavedText& saved);

// The text alone, with every line ending in a line feed: for YAML and data files.
std::string decode_text(std::string_view bytes);
// For source code, whose string literals must keep their bytes: only UTF-16 and a byte order mark change.
std::string decode_text_file(std::string_view bytes);

// Composed UTF-8. What is not UTF-8 is taken for code page 437, as in old zip files.
std::string decode_file_name(std::string_view bytes);

// The runs of letters and digits, without case and accents: "O'Néil, Sam" gives o, neil and sam.
std::vector<std::string> folded_words(std::string_view text);
// The same as one word, to compare what people type.
std::string folded(std::string_view text);

}  // namespace warpgrade
