#include "judge/causes/array_indices.hpp"

#include <algorithm>
#include <cmath>
#include <regex>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// Every match of the pattern in a line of code, as its groups.
std::vector<std::vector<std::string>> matches_in(const std::string& line, const std::regex& pattern) {
  std::vector<std::vector<std::string>> matches;
  for (std::sregex_iterator match(line.begin(), line.end(), pattern), end; match != end; ++match)
    matches.emplace_back(match->begin() + 1, match->end());
  return matches;
}

// The constants and arrays that are declared before one line of a submission. A later declaration hides an
// earlier one, which is right for all but names that several scopes use in an unusual order.
class Declarations {
 public:
  Declarations(const Sources& sources, const Finding& finding) : array_(finding.buffer) {
    // A kernel's name ends with its template arguments: "gemm<16, 4>".
    if (const std::size_t open = finding.kernel.find('<'); open != std::string::npos)
      arguments_ = split(finding.kernel.substr(open + 1, finding.kernel.size() - open - 2), ',');
    for (const auto& [file, text] : sources) {
      if (file != finding.file) read(text, text.size());
    }
    if (sources.contains(finding.file))
      read(sources.at(finding.file), static_cast<std::size_t>(finding.line));
  }

  // All but the first, which is not needed to split an index. Empty if any is unknown.
  const std::vector<std::int64_t>& inner_extents() const { return extents_; }

 private:
  void read(const std::string& text, std::size_t most_lines) {
    // The library matches by recursion, so a very long line could overflow the stack.
    constexpr std::size_t longest_line = 300;
    std::vector<std::string> lines = split(text, '\n');
    lines.resize(std::min(lines.size(), most_lines));
    for (const std::string& line : lines) {
      if (line.size() > longest_line) continue;
      const std::string code = line.substr(0, std::min(line.find("//"), line.find("/*")));
      read_constants(code);
      if (contains(code, array_)) read_array(code);
    }
  }

  void read_constants(const std::string& code) {
    static const std::regex macro(R"(#\s*define\s+(\w+)\s+(.+))");
    static const std::regex declaration(R"(\b(?:const|constexpr|enum)\b([^;]*=[^;]*))");
    static const std::regex initialiser(R"((\w+)\s*=([^,}]+))");
    static const std::regex parameters(R"(template\s*<(.*)>)");
    static const std::regex parameter(R"((\w+)\s*(?:=[^,]*)?(?:,|$))");
    if (contains(code, "define")) {
      for (const auto& match : matches_in(code, macro)) define(match[0], match[1]);
    }
    if (contains(code, "const") || contains(code, "enum")) {
      for (const auto& list : matches_in(code, declaration)) {
        for (const auto& match : matches_in(list[0], initialiser)) define(match[0], match[1]);
      }
    }
    if (!contains(code, "template")) return;
    for (const auto& list : matches_in(code, parameters)) {
      const auto names = matches_in(list[0], parameter);
      for (std::size_t at = 0; at < names.size(); ++at)
        define(names[at][0], names.size() == arguments_.size() ? arguments_[at] : "");
    }
  }

  void read_array(const std::string& code) {
    static const std::regex storage(R"(__(?:shared|constant|device|managed)__\b([^;=]*))");
    static const std::regex declarator(R"((\w+)\s*((?:\[[^\]]*\]\s*)+))");
    static const std::regex extent(R"(\[([^\]]*)\])");
    // Findings count the numbers in such an array, and not its elements.
    static const std::regex vector_type(
        R"(\b(?:u?(?:char|short|int|long|longlong)|float|double|half)[234]\b)");
    for (const auto& declaration : matches_in(code, storage)) {
      for (const auto& match : matches_in(declaration[0], declarator)) {
        if (match[0] != array_) continue;
        extents_.clear();
        const auto texts = matches_in(match[1], extent);
        for (std::size_t at = 1; at < texts.size(); ++at) extents_.push_back(value_of(texts[at][0]));
        if (std::ranges::count(extents_, 0) > 0 || std::regex_search(declaration[0], vector_type))
          extents_.clear();
      }
    }
  }

  void define(const std::string& name, const std::string& expression) {
    if (const std::int64_t value = value_of(expression); value > 0) {
      constants_[name] = static_cast<double>(value);
    } else {
      constants_.erase(name);
    }
  }

  // 0 unless it is a positive whole number. A division that leaves a remainder is not, as C++ would round it.
  std::int64_t value_of(const std::string& expression) const {
    static const std::regex suffix(R"(\b(\d+)[uUlL]+\b)");
    constexpr double largest = 1 << 30;
    std::vector<std::string> names;
    names.reserve(constants_.size());
    for (const auto& entry : constants_) names.push_back(entry.first);
    // A formula would take that for a power.
    if (contains(expression, "^")) return 0;
    try {
      const double value = Formula(std::regex_replace(expression, suffix, "$1"), names).evaluate(constants_);
      return value >= 1 && value <= largest && value == std::floor(value) ? static_cast<std::int64_t>(value)
                                                                          : 0;
    } catch (const InputError&) {
      return 0;
    }
  }

  std::string array_;
  std::vector<std::string> arguments_;
  Variables constants_;
  std::vector<std::int64_t> extents_;
};

// Only the first subscript can lie outside its range, as a flat index does not tell which one did.
std::string subscripts_of(std::int64_t index, const std::vector<std::int64_t>& inner_extents) {
  std::string subscripts;
  for (std::size_t dimension = inner_extents.size(); dimension-- > 0;) {
    const std::int64_t extent = inner_extents[dimension];
    const std::int64_t subscript = (index % extent + extent) % extent;
    subscripts.insert(0, fmt::format("[{}]", subscript));
    index = (index - subscript) / extent;
  }
  return fmt::format("[{}]{}", index, subscripts);
}

}  // namespace

void spell_array_indices(std::vector<Finding>& findings, const Sources& sources) {
  for (Finding& finding : findings) {
    if (!finding.index) continue;
    const std::string flat = fmt::format("{}[{}]", finding.buffer, *finding.index);
    // Reading the declarations takes a while, and most arrays have one dimension.
    const bool may_have_rows =
        contains(finding.message, flat) && std::ranges::any_of(sources, [](const auto& file) {
          return contains(file.second, "][") || contains(file.second, "] [");
        });
    if (!may_have_rows) continue;
    const Declarations declarations(sources, finding);
    finding.message = replace_all(
        finding.message, flat, finding.buffer + subscripts_of(*finding.index, declarations.inner_extents()));
  }
}

}  // namespace warpgrade
