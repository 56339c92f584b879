#include "output/pages/teammates.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "system/files.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// Whole words are compared, so that the login "ada" is not found in "adapter.cu".
bool path_names(const std::string& path, const Student& student) {
  const std::vector<std::string> path_words = folded_words(path);
  const auto has_all_words = [&](const std::string& name) {
    const std::vector<std::string> words = folded_words(name);
    return !words.empty() && std::ranges::all_of(words, [&](const std::string& word) {
      return std::ranges::count(path_words, word) > 0;
    });
  };
  return has_all_words(student.handle) || has_all_words(student.name) ||
         std::ranges::any_of(student.ids, [&](const Identifier& id) {
           return has_all_words(id.value.substr(0, id.value.find('@')));
         });
}

}  // namespace

FileAliases aliases_for_team_files(const Sources& sources, const Mark& mark, const Directory& directory) {
  FileAliases aliases;
  if (mark.arrival.team.empty()) return aliases;
  std::vector<const Student*> teammates;
  for (const auto& [number, student] : directory.students()) {
    if (number != mark.student->number && student.team_in(mark.result.task) == mark.arrival.team)
      teammates.push_back(&student);
  }
  std::set<std::string> taken;
  for (const auto& source : sources) {
    const std::string& path = source.first;
    if (std::ranges::none_of(teammates, [&](const Student* other) { return path_names(path, *other); }))
      continue;
    const std::string extension = fs::path(path).extension();
    std::string alias = "submission" + extension;
    for (unsigned copy = 2; sources.contains(alias) || !taken.insert(alias).second; ++copy)
      alias = fmt::format("submission-{}{}", copy, extension);
    aliases[path] = alias;
  }
  return aliases;
}

void apply_aliases(PageView& view, const FileAliases& aliases) {
  if (aliases.empty()) return;
  for (auto& entry : view.texts) {
    for (const auto& [name, alias] : aliases)
      entry.second = replace_all(std::move(entry.second), name, alias);
  }
  for (auto& list : view.lists) {
    for (PageView& item : list.second) apply_aliases(item, aliases);
  }
}

}  // namespace warpgrade
