// Gradescope: a folder submission_N for each, and one file that says whose they are.
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "course/intake/layout.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// A line of "..." may stand between two entries, where YAML would end the document.
std::string as_one_document(const std::string& content) {
  std::string text;
  for (const std::string& line : split(decode_text(content), '\n'))
    text += (line == "..." || line == "---" ? "" : line) + "\n";
  return text;
}

// Ruby writes its keys with a leading colon.
YAML::Node ruby_field(const YAML::Node& map, const std::string& key) {
  if (!map.IsMap()) return {};
  return map[":" + key] ? map[":" + key] : map[key] ? map[key] : YAML::Node();
}

std::string ruby_text(const YAML::Node& map, const std::string& key) {
  return printable_line(trim(ruby_field(map, key).Scalar()));
}

Claim gradescope_claim(const std::string& folder, const YAML::Node& entry) {
  constexpr std::size_t longest_number = 18;
  Claim claim{.origin = folder, .attempt = folder};
  for (const YAML::Node& submitter : ruby_field(entry, "submitters")) {
    Person person{ruby_text(submitter, "name")};
    for (const auto& [key, kind] : {std::pair("sid", IdKind::id), {"email", IdKind::email}}) {
      if (const std::string value = ruby_text(submitter, key); !value.empty())
        person.ids.push_back({kind, value});
    }
    if (describe(person).empty()) continue;
    claim.owner += (person.ids.empty() ? person.name : person.ids.back().value) + " ";
    claim.people.push_back(std::move(person));
  }
  if (const std::string time = ruby_text(entry, "created_at"); !time.empty()) claim.time = parse_moment(time);
  const std::string number = folder.substr(folder.rfind('_') + 1);
  if (is_digits(number) && number.size() <= longest_number) claim.upload = std::stoll(number);
  return claim;
}

std::map<std::string, Claim> read_metadata(const Entry& file) {
  if (!file.problem.empty()) throw InputError(fmt::format("cannot use {}: {}", file.path, file.problem));
  std::map<std::string, Claim> claims;
  try {
    const YAML::Node root = YAML::Load(as_one_document(file.content));
    for (const auto& entry : root.IsMap() ? root : YAML::Node()) {
      Claim claim = gradescope_claim(entry.first.Scalar(), entry.second);
      if (!claim.people.empty()) claims[claim.origin] = std::move(claim);
    }
  } catch (const YAML::Exception& error) {
    throw InputError(fmt::format("{}:{}: not valid YAML: {}", file.path, error.mark.line + 1, error.msg));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.path, error.what()));
  }
  if (claims.empty()) throw InputError(fmt::format("{} names no submitters", file.path));
  return claims;
}

}  // namespace

Layout gradescope_layout(const LayoutContext& context) {
  const auto metadata = std::ranges::find(context.entries, metadata_name, &Entry::path);
  std::map<std::string, Claim> claims;
  if (metadata != context.entries.end()) claims = read_metadata(*metadata);
  return [claims = std::move(claims)](const Entry& entry) -> std::optional<Claim> {
    const auto found = claims.find(top_of(entry.path));
    if (found == claims.end()) return std::nullopt;
    Claim claim = found->second;
    claim.file = below_top(entry.path);
    return claim;
  };
}

}  // namespace warpgrade
