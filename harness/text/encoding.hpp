// Makes text from outside safe to read, store and show.
#pragma once

#include <string>
#include <string_view>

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

}  // namespace warpgrade
