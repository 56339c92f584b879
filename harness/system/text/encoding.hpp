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

// Converts UTF-16, with or without a byte order mark, to UTF-8 and drops UTF-8's mark. Other bytes stay.
std::string decode_text_file(std::string_view bytes);

// A file that a person saved, with what it takes to save it the same way again.
struct SavedText {
  std::string text;  // UTF-8
  std::string encoding = "UTF-8";
  bool has_mark = false;
};

// What is neither UTF-8 nor UTF-16 is taken for Windows-1252.
SavedText decode_saved_text(std::string_view bytes);
// A character that the encoding lacks is replaced by a similar one.
std::string encode_saved_text(const SavedText& saved);

// Composed UTF-8. What is not UTF-8 is taken for code page 437, as in old zip files.
std::string decode_file_name(std::string_view bytes);

// The runs of letters and digits, without case and accents: "O'Néil, Sam" gives o, neil and sam.
std::vector<std::string> folded_words(std::string_view text);
// The same as one word, to compare what people type.
std::string folded(std::string_view text);

}  // namespace warpgrade
