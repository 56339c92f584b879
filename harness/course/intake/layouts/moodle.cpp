#include "course/intake/layouts/moodle.hpp"

#include <algorithm>

#include "course/intake/layout.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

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

std::optional<MoodleName> moodle_name(const std::string& top) {
  constexpr std::string_view marker = "_assignsubmission_";
  const std::size_t end = top.find(marker);
  if (end == std::string::npos || end == 0) return std::nullopt;
  const std::size_t start = std::min(top.rfind('_', end - 1), end);
  const std::string number = start == end ? "" : top.substr(start + 1, end - start - 1);
  if (start < end && !is_digits(number)) return std::nullopt;
  // A group's name is escaped for HTML, and then loses the "&": "Bits & Bobs" becomes "Bits amp; Bobs".
  std::string name(trim(top.substr(0, start)));
  for (const auto& [entity, sign] : {std::pair("amp;", "&"), {"lt;", "<"}, {"gt;", ">"}, {"quot;", "\""}})
    name = replace_all(name, entity, sign);
  const std::size_t plugin_end = top.find('_', end + marker.size());
  return MoodleName{name, number, plugin_end == std::string::npos ? "" : top.substr(plugin_end + 1)};
}

Layout moodle_layout(const LayoutContext& context) {
  return [blind = is_marked_blind(context.entries),
          task = context.task](const Entry& entry) -> std::optional<Claim> {
    const std::string top = top_of(entry.path);
    const std::optional<MoodleName> found = moodle_name(top);
    if (!found) return std::nullopt;
    const bool is_flat = entry.path == top && !entry.is_folder;
    Person person{blind ? "" : found->name};
    if (!found->participant.empty()) person.ids = {{IdKind::participant, found->participant, task}};
    return Claim{.owner = found->participant.empty() ? found->name : found->participant,
                 .origin = top,
                 .people = {person},
                 .file = is_flat ? (found->file.empty() ? top : found->file) : below_top(entry.path)};
  };
}

}  // namespace warpgrade
