// Moodle: NAME_PARTICIPANT_assignsubmission_PLUGIN, then the file after "/", "_/" or "_".
#include <algorithm>

#include "course/intake/layout.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

struct MoodleName {
  std::string name;
  std::string participant;
  std::string file;  // where it stands in the same part of the path
};

std::optional<MoodleName> moodle_name(const std::string& top) {
  constexpr std::string_view marker = "_assignsubmission_";
  const std::size_t end = top.find(marker);
  if (end == std::string::npos || end == 0) return std::nullopt;
  const std::size_t start = top.rfind('_', end - 1);
  if (start == std::string::npos || !is_digits(top.substr(start + 1, end - start - 1))) return std::nullopt;
  const std::size_t plugin_end = top.find('_', end + marker.size());
  return MoodleName{std::string(trim(top.substr(0, start))), top.substr(start + 1, end - start - 1),
                    plugin_end == std::string::npos ? "" : top.substr(plugin_end + 1)};
}

// Under blind marking everybody is called "Participant", in the user's language.
bool is_marked_blind(const std::vector<Entry>& entries) {
  constexpr std::size_t too_many_namesakes = 4;
  std::set<std::string> names;
  std::set<std::string> participants;
  for (const Entry& entry : entries) {
    if (const auto found = moodle_name(top_of(entry.path))) {
      names.insert(folded(found->name));
      participants.insert(found->participant);
    }
  }
  const auto is_the_name = [&](const char* word) { return names.begin()->starts_with(word); };
  return names.size() == 1 &&
         (participants.size() >= too_many_namesakes ||
          std::ranges::any_of(std::array{"participant", "partecipante", "teilnehm"}, is_the_name));
}

}  // namespace

Layout moodle_layout(const LayoutContext& context) {
  return [blind = is_marked_blind(context.entries),
          task = context.task](const Entry& entry) -> std::optional<Claim> {
    const std::string top = top_of(entry.path);
    const std::optional<MoodleName> found = moodle_name(top);
    if (!found) return std::nullopt;
    const bool is_flat = entry.path == top && !entry.is_folder;
    return Claim{.owner = found->participant,
                 .origin = top,
                 .people = {{blind ? "" : found->name, {{IdKind::participant, found->participant, task}}}},
                 .file = is_flat ? (found->file.empty() ? top : found->file) : below_top(entry.path)};
  };
}

}  // namespace warpgrade
