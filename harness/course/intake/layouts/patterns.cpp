// Name patterns such as "{login}_attempt_{time}_{file}", and the platforms that are read through them.
#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "course/intake/layout.hpp"
#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// Fixed text, then a field; the last may have none.
struct PatternPart {
  std::string text;
  std::string field;
};
using Pattern = std::vector<PatternPart>;

Pattern parse_pattern(const std::string& text) {
  const std::vector<std::string> fields = {"name", "id",   "login", "email", "key",
                                           "team", "time", "file",  "*"};
  const auto refuse = [&](const std::string& problem) {
    return InputError(fmt::format("pattern '{}': {}", text, problem));
  };
  Pattern pattern;
  bool names_somebody = false;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t open = std::min(text.find('{', start), text.size());
    PatternPart& part = pattern.emplace_back(PatternPart{text.substr(start, open - start)});
    if (open == text.size()) break;
    const std::size_t close = text.find('}', open);
    if (close == std::string::npos) throw refuse("a { is never closed");
    part.field = text.substr(open + 1, close - open - 1);
    const auto known = std::ranges::find(fields, part.field);
    if (known == fields.end())
      throw refuse(fmt::format("there is no field {{{}}}{}", part.field, suggest(part.field, fields)));
    if (part.text.empty() && start > 0) throw refuse("two fields need some text between them");
    if (part.field == "file" && close + 1 < text.size()) throw refuse("{file} must come last");
    names_somebody |= known < std::ranges::find(fields, "time");
    start = close + 1;
  }
  if (!names_somebody) throw refuse("it needs one of {name}, {id}, {login}, {email}, {key} and {team}");
  return pattern;
}

// A pattern fits a whole path, or a folder at its start. A field takes as little as it can, and a time as
// much.
class PatternMatch {
 public:
  PatternMatch(const Pattern& pattern, const std::string& path) : pattern_(pattern), path_(path) {}

  bool fits(std::size_t part = 0, std::size_t start = 0) {
    if (part == pattern_.size()) {
      end = start;
      return start == path_.size() || path_[start] == '/' || path_[start - 1] == '/';
    }
    if (!path_.substr(start).starts_with(pattern_[part].text) || !tried_.emplace(part, start).second)
      return false;
    start += pattern_[part].text.size();
    const std::string& field = pattern_[part].field;
    if (field.empty()) return fits(part + 1, start);
    if (field == "file") {
      values[field] = path_.substr(start);
      return fits(part + 1, path_.size());
    }
    const std::size_t room = std::min(path_.find('/', start), path_.size()) - start;
    for (std::size_t step = 0; step < room; ++step) {
      const std::string_view value = path_.substr(start, field == "time" ? room - step : step + 1);
      if (!could_follow(part + 1, start + value.size()) || (field == "time" && !moment_in(value))) continue;
      if (!fits(part + 1, start + value.size())) continue;
      values[field] = trim(value);
      return true;
    }
    return false;
  }

  std::map<std::string, std::string> values;
  std::size_t end = 0;

 private:
  bool could_follow(std::size_t part, std::size_t start) const {
    return part == pattern_.size() || path_.substr(start).starts_with(pattern_[part].text);
  }

  const Pattern& pattern_;
  std::string_view path_;
  std::set<std::pair<std::size_t, std::size_t>> tried_;
};

Claim claim_of(PatternMatch& match, const Entry& entry) {
  auto& values = match.values;
  Person person{values["name"]};
  for (const auto& [field, kind] : {std::pair("id", IdKind::id),
                                    {"login", IdKind::login},
                                    {"email", IdKind::email},
                                    {"key", IdKind::platform}}) {
    if (!values[field].empty()) person.ids.push_back({kind, values[field]});
  }
  Claim claim{.owner = describe(person),
              .team = values["team"],
              .time = moment_in(values["time"]),
              .attempt = values["time"]};
  if (!person.ids.empty()) claim.owner = comparable_id(person.ids.front().value);
  if (claim.owner.empty()) {
    claim.owner = claim.team;
    person = {.ids = {{IdKind::label, claim.team}}, .nickname = claim.team};
  }
  claim.people = {person};
  const std::size_t file_start = entry.path.size() - values["file"].size();
  claim.origin = entry.path.substr(0, entry.path.find('/', std::min(match.end, file_start) - 1));
  claim.file = match.end < entry.path.size() ? entry.path.substr(claim.origin.size() + 1) : values["file"];
  if (claim.file.empty() && !entry.is_folder) claim.file = fs::path(entry.path).filename().string();
  return claim;
}

Layout layout_of(std::vector<Pattern> patterns) {
  return [patterns = std::move(patterns)](const Entry& entry) -> std::optional<Claim> {
    for (const Pattern& pattern : patterns) {
      PatternMatch match(pattern, entry.path);
      if (match.fits()) return claim_of(match, entry);
    }
    return std::nullopt;
  };
}

// Blackboard writes "attempt" in the user's language. It is the word that stands before every time.
std::string blackboard_marker(const std::vector<Entry>& entries) {
  constexpr std::size_t time_size = std::string_view("2026-03-02-23-41-07").size();
  std::set<std::string> words;
  for (const Entry& entry : entries) {
    const std::vector<std::string> parts = split(top_of(entry.path), '_');
    for (std::size_t part = 3; part < parts.size(); ++part) {
      const std::string time = parts[part].substr(0, time_size);
      if (std::ranges::count(time, '-') != 5 || !moment_in(time)) continue;
      words.insert(parts[part - 1]);
      break;
    }
  }
  return fmt::format("_{}_", words.size() == 1 ? *words.begin() : "attempt");
}

// Both the assignment's title and a login may hold "_", but only the title is the same for all.
std::string blackboard_title(const std::vector<Entry>& entries, const std::string& marker) {
  std::set<std::string> heads;
  for (const Entry& entry : entries) {
    if (const std::size_t end = top_of(entry.path).find(marker); end != std::string::npos)
      heads.insert(entry.path.substr(0, end));
  }
  if (heads.empty()) return "";
  const std::string common(heads.begin()->begin(),
                           std::ranges::mismatch(*heads.begin(), *heads.rbegin()).in1);
  return common.substr(0, common.rfind('_') + 1);
}

}  // namespace

Layout pattern_layout(const std::vector<std::string>& patterns) {
  std::vector<Pattern> parsed;
  std::ranges::transform(patterns, std::back_inserter(parsed), parse_pattern);
  return layout_of(std::move(parsed));
}

Layout blackboard_layout(const LayoutContext& context) {
  const std::string marker = blackboard_marker(context.entries);
  const std::string title = blackboard_title(context.entries, marker);
  return layout_of({{{title, "login"}, {marker, "time"}, {"_", "file"}},
                    {{title, "login"}, {marker, "time"}, {".txt", ""}}});
}

Layout brightspace_layout(const LayoutContext& context) {
  const auto layout_with = [](const std::string& who) {
    return pattern_layout({"{key}-{*} - " + who + " - {time}", "{key}-{*} - " + who + " - {time} - {file}"});
  };
  // A site may put the login or the id before each name: "aquill Ada Quill".
  Layout by_name = layout_with("{name}");
  bool are_numbers = true;
  for (const Entry& entry : context.entries) {
    const std::optional<Claim> claim = by_name(entry);
    if (!claim) continue;
    const std::vector<std::string> words = split(claim->people.front().name, ' ');
    if (words.size() < 2) return by_name;
    const bool is_lower_case = words[0] == lower_case(words[0]) && words[1] != lower_case(words[1]);
    if (!is_lower_case && words[0].find_first_of("0123456789") == std::string::npos) return by_name;
    are_numbers &= is_digits(words[0]);
  }
  return layout_with(are_numbers ? "{id} {name}" : "{login} {name}");
}

}  // namespace warpgrade
