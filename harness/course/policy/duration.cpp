// Reads and writes lengths of time, for grace periods and extensions.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "course/policy/moment.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

using namespace std::chrono_literals;

std::optional<Seconds> unit_named(std::string_view word) {
  constexpr auto units = std::to_array<std::pair<std::string_view, Seconds>>({{"seconds", 1s},
                                                                              {"secs", 1s},
                                                                              {"minutes", 1min},
                                                                              {"mins", 1min},
                                                                              {"hours", 1h},
                                                                              {"hrs", 1h},
                                                                              {"days", 24h},
                                                                              {"weeks", 7 * 24h},
                                                                              {"wks", 7 * 24h}});
  for (const auto& [name, length] : units) {
    if (!word.empty() && name.starts_with(word)) return length;
  }
  return std::nullopt;
}

// "0:15" and "48:00:00". "15:00" is refused: it could be minutes, hours or a time of day.
std::optional<Seconds> duration_with_colons(const std::string& text) {
  const std::vector<std::string> parts = split(text, ':');
  if (parts.size() < 2 || parts.size() > 3 || !is_digits(parts[0]) || parts[0].size() > 4)
    return std::nullopt;
  Seconds total = std::stoi(parts[0]) * 1h;
  if (parts.size() == 2 && total >= 10h) return std::nullopt;
  for (std::size_t index = 1; index < parts.size(); ++index) {
    if (!is_digits(parts[index]) || parts[index].size() != 2 || parts[index] > "59") return std::nullopt;
    total += std::stoi(parts[index]) * (index == 1 ? 60s : 1s);
  }
  return total;
}

}  // namespace

std::optional<Seconds> duration_in(std::string_view text) {
  std::string rest(trim(replace_all(lower_case(text), "\u00a0", " ")));
  if (contains(rest, ":")) return duration_with_colons(rest);
  if (typed_number(rest) == 0.0) return 0s;
  rest = replace_all(replace_all(rest, " and ", " "), ", ", " ");
  std::optional<Seconds> total;
  // Each unit must be smaller than the one before it.
  for (Seconds larger = Seconds::max(); !rest.empty();) {
    const std::size_t unit_start = std::min(rest.find_first_not_of("+0123456789., "), rest.size());
    const std::size_t unit_end = std::min(rest.find_first_of("0123456789. ", unit_start), rest.size());
    const std::optional<double> count = typed_number(rest.substr(0, unit_start));
    const std::optional<Seconds> unit = unit_named(rest.substr(unit_start, unit_end - unit_start));
    constexpr double most = 1e6;
    if (!count || *count > most || !unit || *unit >= larger) return std::nullopt;
    total = total.value_or(0s) + std::chrono::round<Seconds>(*count * *unit);
    larger = *unit;
    rest.erase(0, rest.find_first_not_of(". ", unit_end));
  }
  return total;
}

std::string to_text(Seconds duration) {
  std::vector<std::string> parts;
  if (duration >= 24h) parts.push_back(count_of(duration / 24h, "day"));
  if (duration % 24h >= 1h) parts.push_back(fmt::format("{} h", duration % 24h / 1h));
  if (duration % 1h >= 1min && duration < 24h) parts.push_back(fmt::format("{} min", duration % 1h / 1min));
  return parts.empty() ? fmt::format("{} s", duration.count()) : fmt::format("{}", fmt::join(parts, " "));
}

}  // namespace warpgrade
