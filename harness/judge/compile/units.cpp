#include "judge/compile/units.hpp"

#include <set>

#include <fmt/format.h>

#include "judge/compile/build.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {

std::vector<Include> includes_of(std::string_view source) {
  std::vector<Include> includes;
  for (const std::string& line : split(source, '\n')) {
    std::string_view rest = trim(line);
    if (!rest.starts_with('#')) continue;
    rest = trim(rest.substr(1));
    if (!rest.starts_with("include")) continue;
    rest = trim(rest.substr(std::string_view("include").size()));
    const std::size_t close = rest.find_first_of("\">", 1);
    if (close != std::string_view::npos)
      includes.push_back({std::string(rest.substr(1, close - 1)), rest.front() == '"'});
  }
  return includes;
}

std::vector<Unit> choose_units(const Sources& sources) {
  std::set<std::string> included;
  for (const auto& [name, content] : sources) {
    for (const Include& include : includes_of(content)) {
      const std::string target = (fs::path(name).parent_path() / include.name).lexically_normal().string();
      if (target != name) included.insert(target);
    }
  }
  std::vector<Unit> units;
  for (const auto& source : sources) {
    const std::string& name = source.first;
    if (!is_compiled_file(name) || included.contains(name)) continue;
    const std::string lower = lower_case(name);
    const bool is_cuda = lower.ends_with(".cu") || lower.ends_with(".cu.txt");
    const std::string stem = fmt::format("{}{}", own_file_prefix, units.size());
    const char* language = lower.ends_with(".c") ? ".c" : ".cpp";
    units.push_back({name, stem + (is_cuda ? ".cu" : language), stem + ".o", is_cuda});
  }
  return units;
}

std::string wrapper_text(const Unit& unit, const std::vector<const Shim*>& shims, std::string_view epilogue) {
  std::string text;
  for (const Shim* shim : shims) {
    if (shim->header.empty()) text += shim->code;
  }
  return text + fmt::format("#include \"{}\"\n#line 1 \"{}\"\n{}", unit.source, epilogue_name, epilogue);
}

std::string safe_source_name(std::string_view name) {
  std::string safe;
  for (std::string part : split(replace_all(std::string(name), "\\", "/"), '/')) {
    if (part.empty() || part == "." || part == "..") continue;
    part = replace_all(replace_all(printable_line(part), "\\", "_"), "\"", "_");
    constexpr std::size_t longest = 200;
    if (part.size() > longest)
      part = replace_all(printable_line(part.substr(part.size() - longest)), "\\", "_");
    if (part.starts_with(own_file_prefix)) part.front() = '_';
    safe += (safe.empty() ? "" : "/") + part;
  }
  return safe;
}

}  // namespace warpgrade
