// Canvas: NAME[_LATE]_USER_FILE_name.cu, or [LATE_]anon_CODE_FILE_name.cu under anonymous marking.
#include <algorithm>
#include <map>
#include <span>

#include <fmt/format.h>

#include "course/intake/layout.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

using NameParts = std::vector<std::string>;

bool is_canvas_number(const std::string& part) {
  constexpr std::size_t longest = 18;
  return is_digits(part) && part.size() <= longest;
}

// What was typed into the platform, or is only a link, has no file id.
bool is_typed_entry(const NameParts& parts, std::size_t user) {
  return user + 2 == parts.size() && (parts.back() == "text.html" || parts.back() == "link.html");
}

// Both the student's name and the file's may hold numbers too.
std::vector<std::size_t> possible_user_positions(const NameParts& parts) {
  const std::size_t anon = parts.front() == "LATE" ? 1 : 0;
  const auto fits = [&](std::size_t user) {
    return is_typed_entry(parts, user) || (user + 2 < parts.size() && is_canvas_number(parts[user + 1]));
  };
  if (anon < parts.size() && parts[anon] == "anon" && fits(anon + 1)) return {anon + 1};
  std::vector<std::size_t> positions;
  for (std::size_t user = 1; user < parts.size(); ++user) {
    if (!is_canvas_number(parts[user]) || !fits(user)) continue;
    if (parts[user - 1] == "LATE") return {user};
    positions.push_back(user);
  }
  return positions;
}

// The file ids of one download are about as long as each other.
std::size_t usual_file_id_length(const std::vector<Entry>& entries) {
  std::map<std::size_t, unsigned> counts = {{0, 0}};
  for (const Entry& entry : entries) {
    const NameParts parts = split(top_of(entry.path), '_');
    const std::vector<std::size_t> positions = possible_user_positions(parts);
    if (positions.size() == 1 && !is_typed_entry(parts, positions[0]))
      ++counts[parts[positions[0] + 1].size()];
  }
  return std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })->first;
}

std::string joined(const NameParts& parts, std::size_t first, std::size_t end) {
  return fmt::format("{}", fmt::join(std::span(parts).subspan(first, end - first), "_"));
}

}  // namespace

Layout canvas_layout(const LayoutContext& context) {
  return [usual_length = usual_file_id_length(context.entries), task = context.task,
          known = context.canvas_ids](const Entry& entry) -> std::optional<Claim> {
    const std::string top = top_of(entry.path);
    const NameParts parts = split(top, '_');
    const std::vector<std::size_t> positions = possible_user_positions(parts);
    if (positions.empty()) return std::nullopt;
    const std::size_t user = *std::ranges::max_element(positions, {}, [&](std::size_t position) {
      return std::tuple(known.contains(parts[position]), parts[position + 1].size() == usual_length,
                        parts[position].size() > 2);
    });
    const bool is_typed = is_typed_entry(parts, user);
    // "lab_1_2_sam.cu" is somebody's own name for a file.
    if (!is_typed && parts[user + 1].size() < 3 && !known.contains(parts[user])) return std::nullopt;
    const bool is_anonymous = parts[user - 1] == "anon" && user == (parts.front() == "LATE" ? 2 : 1);
    Claim claim{
        .owner = parts[user], .origin = top, .file = joined(parts, user + (is_typed ? 1 : 2), parts.size())};
    claim.marked_late = parts[is_anonymous ? 0 : user - 1] == "LATE";
    claim.upload = is_typed ? 0 : std::stoll(parts[user + 1]);
    Person& person = claim.people.emplace_back();
    person.ids.push_back(
        {is_anonymous ? IdKind::participant : IdKind::canvas, parts[user], is_anonymous ? task : ""});
    if (!is_anonymous) person.nickname = joined(parts, 0, claim.marked_late ? user - 1 : user);
    // Somebody has unpacked a student's archive where it lay.
    if (entry.path != top || entry.is_folder) claim.file = below_top(entry.path);
    return claim;
  };
}

}  // namespace warpgrade
