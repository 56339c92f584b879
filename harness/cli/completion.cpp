#include "cli/completion.hpp"

#include <algorithm>

#include "system/text/strings.hpp"
#include "task/load.hpp"

namespace warpgrade::cli {
namespace {

// The option that the word names, if it takes a value.
const Flag* option_with_value(const Subcommand& command, const std::string& word) {
  const auto found = std::ranges::find_if(command.flags, [&](const Flag& flag) {
    return word.starts_with('-') && !std::holds_alternative<bool*>(flag.target) &&
           std::ranges::count(split(flag.names, ','), word) > 0;
  });
  return found == command.flags.end() ? nullptr : &*found;
}

std::vector<std::string> candidates_in(const Subcommand& command, const std::vector<std::string>& words) {
  if (const Flag* option = option_with_value(command, words[words.size() - 2])) return option->choices;
  std::vector<std::string> options = {"--help"};
  std::vector<const Flag*> arguments;
  for (const Flag& flag : command.flags) {
    if (!flag.names.starts_with('-')) arguments.push_back(&flag);
    for (const std::string& name : split(flag.names, ',')) options.push_back(name);
  }
  if (words.back().starts_with('-')) return options;
  std::size_t position = 0;
  for (std::size_t index = 1; index + 1 < words.size(); ++index) {
    if (!words[index].starts_with('-') && option_with_value(command, words[index - 1]) == nullptr) ++position;
  }
  if (position >= arguments.size()) return {};
  const std::optional<fs::path> course = find_course(".");
  return arguments[position]->names == "task" && course ? task_names(*course) : arguments[position]->choices;
}

}  // namespace

std::vector<std::string> completions(const std::vector<Subcommand>& commands,
                                     const std::vector<std::string>& words) {
  std::vector<std::string> candidates;
  if (words.size() == 1 && words.back().starts_with('-')) candidates = {"--help", "--version"};
  for (const Subcommand& command : commands) {
    if (words.size() == 1 && !command.is_internal) candidates.push_back(command.name);
    if (words.size() > 1 && command.name == words.front()) candidates = candidates_in(command, words);
  }
  std::erase_if(candidates,
                [&](const std::string& candidate) { return !candidate.starts_with(words.back()); });
  return candidates;
}

}  // namespace warpgrade::cli
