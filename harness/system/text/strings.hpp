// Splitting, trimming and wording.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpgrade {

std::string_view trim(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
// The line with this number, counted from 1, without its line break. Empty if there is none.
std::string_view line_of(std::string_view text, int number);
std::string lower_case(std::string_view text);
std::string replace_all(std::string text, std::string_view from, std::string_view to);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// "1 file", "2 files".
std::string count_of(std::size_t count, std::string_view noun);

// At most two decimals and no trailing zeros: "12", "7.5".
std::string short_number(double value);
// A measured amount, whole but for what two digits need: "4846", "3.4", "0.021".
std::string rough_number(double value);
// A finite number as people type it, with a decimal point or comma. Nothing if it is anything else.
std::optional<double> typed_number(std::string_view text);
bool is_digits(std::string_view text);

// "; did you mean 'x'?" if a valid name is close, else a list of the valid names. Empty if there are none.
std::string suggest(std::string_view wrong, const std::vector<std::string>& valid);

// The C++ name of a symbol, or the symbol itself if it is not mangled.
std::string demangle(const std::string& symbol);
// The same without return type, parameters, anonymous namespace or enclosing function: "gemm<16, 4>", "tile".
std::string short_name(const std::string& symbol);

}  // namespace warpgrade
