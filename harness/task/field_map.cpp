#include "task/field_map.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// Keys become paths as Field has them.
void collect_keys(const SpecValue& map, const std::string& prefix,
                  std::map<std::string, SpecValue>& by_path) {
  for (const SpecValue& entry : map.entries()) {
    const std::string path = prefix + (entry.key().starts_with('[') ? "" : ".") + entry.key();
    if (entry.is_mapping() && !entry.entries().empty()) {
      collect_keys(entry, path, by_path);
    } else if (!by_path.emplace(path, entry).second) {
      entry.complain(fmt::format("'{}' is given twice", path.substr(1)));
    }
  }
}

std::string unknown_field(const std::string& path, const DataType& type) {
  constexpr std::size_t most_listed = 24;
  std::vector<std::string> names;
  for (const Field& field : type.fields) {
    if (names.size() < most_listed) names.push_back(field.path.substr(field.path.starts_with('.') ? 1 : 0));
  }
  const std::string name = path.substr(path.starts_with('.') ? 1 : 0);
  return fmt::format("{} has no field '{}'{}", type.name.empty() ? "the type" : type.name, name,
                     suggest(name, names));
}

}  // namespace

bool is_within_member(std::string_view path, std::string_view prefix) {
  return path.starts_with(prefix) &&
         (path.size() == prefix.size() || path[prefix.size()] == '.' || path[prefix.size()] == '[');
}

std::vector<SpecValue> values_by_field(const SpecValue& value, const DataType& type) {
  const bool is_map = value.is_mapping() && !type.fields.front().path.empty();
  std::vector<SpecValue> values(type.fields.size(), is_map ? value[""] : value);
  std::map<std::string, SpecValue> by_path;
  if (is_map) collect_keys(value, "", by_path);
  // A member sorts before its fields, so their own values come later and replace it.
  for (const auto& [path, given] : by_path) {
    bool is_known = false;
    for (std::size_t field = 0; field < values.size(); ++field) {
      if (!is_within_member(type.fields[field].path, path)) continue;
      values[field] = given;
      is_known = true;
    }
    if (!is_known) given.complain(unknown_field(path, type));
  }
  return values;
}

}  // namespace warpgrade
