#include "system/text/strings.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <numeric>

#include <fmt/format.h>
#include <boost/algorithm/string.hpp>

namespace warpgrade {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column <= to.size(); ++column) {
      const std::size_t replaced = diagonal + (letter == to[column - 1] ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  const auto kept = boost::trim_copy_if(boost::make_iterator_range(text), boost::is_any_of(" \t\r\n"));
  return {kept.begin(), kept.end()};
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  boost::split(parts, text, boost::is_from_range(separator, separator));
  if (parts.back().empty()) parts.pop_back();  // a final separator ends the last part, as a line break does
  return parts;
}

std::string_view line_of(std::string_view text, int number) {
  for (; number > 1 && contains(text, "\n"); --number) text.remove_prefix(text.find('\n') + 1);
  if (number != 1) return {};
  text = text.substr(0, text.find('\n'));
  if (text.ends_with('\r')) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  return boost::to_lower_copy(std::string(text), std::locale::classic());
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  boost::replace_all(text, from, to);
  return text;
}

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string short_number(double value) {
  std::string text = fmt::format("{:.2f}", value);
  while (text.ends_with('0')) text.pop_back();
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string rough_number(double value) {
  return value >= 10 || value < 1e-4 ? fmt::format("{:.0f}", value) : fmt::format("{:.2g}", value);
}

std::optional<double> typed_number(std::string_view text) {
  std::string plain = replace_all(std::string(trim(text)), ",", ".");
  if (plain.starts_with('+')) plain.erase(0, 1);
  double value = 0;
  const char* end = plain.data() + plain.size();
  const auto [stop, error] = std::from_chars(plain.data(), end, value, std::chars_format::fixed);
  return error == std::errc() && stop == end && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

bool is_digits(std::string_view text) {
  return !text.empty() && boost::all(text, boost::is_from_range('0', '9'));
}

std::string suggest(std::string_view wrong, const std::vector<std::string>& valid) {
  if (valid.empty()) return "";
  const std::string typed = lower_case(wrong.substr(0, 200));
  const auto distance = [&](const std::string& name) { return edit_distance(typed, lower_case(name)); };
  const std::string& nearest = *std::ranges::min_element(valid, {}, distance);
  constexpr std::size_t most_listed = 16;
  if (distance(nearest) <= std::max<std::size_t>(2, typed.size() / 3) || valid.size() > most_listed) {
    return fmt::format("; did you mean '{}'?", nearest);
  }
  return fmt::format("; expected one of: {}", fmt::join(valid, ", "));
}

std::string demangle(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : symbol;
}

std::string short_name(const std::string& symbol) {
  const std::string full = replace_all(demangle(symbol), "(anonymous namespace)::", "");
  std::string name;
  int depth = 0;
  bool after_parameters = false;
  for (const char letter : full) {
    if (depth == 0 && letter == '(') after_parameters = true;
    if (depth == 0 && (after_parameters ? letter == ':' : letter == ' ')) {
      name.clear();
      after_parameters = false;
    } else if (!after_parameters && !(name.empty() && letter == ':')) {
      name += letter;
    }
    if (letter == '<' || letter == '(') ++depth;
    if (letter == '>' || letter == ')') --depth;
  }
  constexpr std::size_t longest = 80;
  if (name.size() > longest && contains(name, "<")) name = name.substr(0, name.find('<')) + "<...>";
  return name;
}

}  // namespace warpgrade
