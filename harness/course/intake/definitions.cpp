#include "course/intake/definitions.hpp"

#include <algorithm>
#include <cctype>
#include <string>

#include "judge/compile/units.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

std::string without_comments(std::string_view source) {
  std::string code;
  for (std::size_t at = 0; at < source.size();) {
    const std::string_view rest = source.substr(at);
    const std::string_view closer = rest.starts_with("//") ? "\n" : rest.starts_with("/*") ? "*/" : "";
    code += closer.empty() ? rest.front() : ' ';
    at += closer.empty() ? 1 : std::min(rest.find(closer, 2), rest.size()) + closer.size();
  }
  return code;
}

bool defines_function(std::string_view source, std::string_view name) {
  const std::string text = without_comments(source);
  const std::string_view code = text;
  std::size_t statement = 0;
  int depth = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at] == '{' && depth++ == 0) {
      const std::string_view head = trim(code.substr(statement, at - statement));
      const std::string_view before = trim(head.substr(0, head.rfind('(')));
      const bool is_named =
          before.size() > name.size() && before.ends_with(name) &&
          std::isspace(static_cast<unsigned char>(before[before.size() - name.size() - 1])) != 0;
      const auto says = [&](const char* word) { return contains(before, word); };
      if (is_named && head.ends_with(')') && !says("static") && !says("inline") && !says("__global__") &&
          !says("template"))
        return true;
    }
    if (code[at] == '}') depth = std::max(depth - 1, 0);
    if (code[at] == '}' || code[at] == ';') statement = at + 1;
  }
  return false;
}

}  // namespace

std::vector<std::string> files_defining(const Sources& sources, std::string_view name) {
  std::vector<std::string> files;
  for (const Unit& unit : choose_units(sources)) {
    if (defines_function(decode_text_file(sources.at(unit.source)), name)) files.push_back(unit.source);
  }
  return files;
}

}  // namespace warpgrade
