#include "judge/causes/warp_barriers.hpp"

#include <regex>

#include <fmt/format.h>

#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// Where the semicolon of `a[i] = ...;` or `a[i] += ...;` is, if the line ends with such a statement.
std::optional<std::size_t> end_of_step(const std::string& line) {
  // The library matches by recursion, so a very long line could overflow the stack.
  constexpr std::size_t longest_line = 300;
  static const std::regex step(R"((?:^|[){;])\s*\w+\[[^;]*\]\s*[-+*|&^]?=[^=;][^;]*(;)[\s}]*(//.*)?\s*$)");
  std::smatch match;
  if (line.size() > longest_line || !std::regex_search(line, match, step)) return std::nullopt;
  return match.position(1);
}

}  // namespace

Sources with_warp_barriers(Sources sources, const std::vector<Place>& places) {
  for (auto& [file, text] : sources) {
    const std::vector<std::string> original = split(text, '\n');
    std::vector<std::string> lines = original;
    // The comma keeps both in one statement, which may be the body of an `if` or a `for` without braces.
    const auto add_barrier = [&](std::size_t index) {
      const std::optional<std::size_t> end =
          index < lines.size() ? end_of_step(original[index]) : std::nullopt;
      if (end) lines[index] = std::string(original[index]).insert(*end, ", __syncwarp(__activemask())");
      return end.has_value();
    };
    for (const Place& place : places) {
      if (place.file != file) continue;
      const auto named = static_cast<std::size_t>(place.line) - 1;
      for (std::size_t index = named; add_barrier(index);) ++index;
      for (std::size_t index = named - 1; add_barrier(index);) --index;
    }
    if (lines != original) text = fmt::format("{}\n", fmt::join(lines, "\n"));
  }
  return sources;
}

}  // namespace warpgrade
