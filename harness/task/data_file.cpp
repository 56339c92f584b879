#include "task/data_file.hpp"

#include <charconv>
#include <cmath>
#include <iomanip>
#include <sstream>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/sheet.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

template <typename T>
bool parse_whole_word(std::string_view word, T& value) {
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc{} && end == word.data() + word.size();
}

void append_value(std::string_view word, Scalar type, std::string& bytes) {
  const std::string_view digits = word.substr(word.starts_with('+') ? 1 : 0);
  with_type(type, [&]<typename T>(T value) {
    // Reading it as its own type keeps every digit of a 64-bit integer; "2.0" and "1e3" take the other way.
    if (!parse_whole_word(digits, value)) {
      double real = 0;
      if (!parse_whole_word(digits, real))
        throw InputError(fmt::format("'{}' is not a number", printable_line(word.substr(0, 40))));
      if (!can_hold(type, real)) throw InputError(fmt::format("the buffer's type cannot hold {}", word));
      value = static_cast<T>(real);
    }
    // Spreadsheets and data frames write these for a missing value.
    if (!std::isfinite(static_cast<double>(value)))
      throw InputError(fmt::format("'{}' is not finite; if that is meant, use a .bin file", word));
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  });
}

void append_line(std::string_view line, Scalar type, std::string& bytes) {
  line = line.substr(0, line.find('#'));
  if (contains(line, ",") && (contains(line, ";") || contains(trim(line), "\t")))
    throw InputError("a comma stands beside another separator; decimals are written with a point");
  char separator = ' ';
  for (const char sign : {'\t', ';', ','})
    separator = line.find(sign) == std::string_view::npos ? separator : sign;
  for (const std::string& field : csv_fields(line, separator)) {
    std::istringstream words(field);
    for (std::string word; words >> std::quoted(word);) append_value(word, type, bytes);
  }
}

}  // namespace

std::string read_data_file(const fs::path& file, Scalar type) {
  std::string content = read_file(file);
  const std::string ending = lower_case(file.extension().string());
  if (ending == ".bin" || ending == ".raw") {
    if (content.size() % size_of(type) == 0) return content;
    throw InputError(fmt::format("{} has {}, which is no whole number of {}-byte elements", file.string(),
                                 count_of(content.size(), "byte"), size_of(type)));
  }
  std::string bytes;
  int number = 0;
  for (const std::string& line : split(decode_text(content), '\n')) {
    ++number;
    try {
      append_line(line, type, bytes);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", file.string(), number, error.what()));
    }
  }
  return bytes;
}

}  // namespace warpgrade
