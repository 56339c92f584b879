#include "evidence/finding.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace warpgrade {
namespace {

struct KindInfo {
  std::string_view name;
  KindGroup group;
  Severity severity = Severity::error;
};

// In the order of the enumeration.
constexpr auto kinds = std::to_array<KindInfo>({
    {"compile-error", KindGroup::build},
    {"missing-entry", KindGroup::build},
    {"forbidden", KindGroup::build},
    {"legacy-api", KindGroup::build, Severity::note},
    {"wrong-answer", KindGroup::result},
    {"not-on-device", KindGroup::result},
    {"rule", KindGroup::result},
    {"slow", KindGroup::result},
    {"out-of-bounds", KindGroup::memory},
    {"misaligned", KindGroup::memory},
    {"use-after-free", KindGroup::memory},
    {"uninitialized-read", KindGroup::memory},
    {"host-access", KindGroup::memory},
    {"leak", KindGroup::memory, Severity::warning},
    {"shared-race", KindGroup::ordering},
    {"global-race", KindGroup::ordering},
    {"warp-sync", KindGroup::ordering, Severity::warning},
    {"barrier-divergence", KindGroup::ordering},
    {"stream-race", KindGroup::ordering},
    {"unsynchronized", KindGroup::ordering},
    {"invalid-launch", KindGroup::api},
    {"api-error", KindGroup::api},
    {"crash", KindGroup::process},
    {"timeout", KindGroup::process},
    {"memory-limit", KindGroup::process},
    {"output-limit", KindGroup::process},
    {"unsupported", KindGroup::ours},
    {"grader-fault", KindGroup::ours},
});
static_assert(kinds.size() == static_cast<std::size_t>(Kind::grader_fault) + 1);

constexpr std::array<std::string_view, 3> severities = {"error", "warning", "note"};

const KindInfo& info(Kind kind) {
  return kinds.at(static_cast<std::size_t>(kind));
}

// The two sides of a race may be seen in either order.
std::set<std::pair<std::string, int>> lines_of(const Finding& finding) {
  std::set<std::pair<std::string, int>> lines = {{finding.file, finding.line}};
  for (const Place& place : finding.related) lines.emplace(place.file, place.line);
  return lines;
}

bool is_repeat(const Finding& first, const Finding& second) {
  if (first.kind != second.kind || first.severity != second.severity) return false;
  if (first.line == 0 || group_of(first.kind) == KindGroup::build ||
      group_of(first.kind) == KindGroup::result) {
    if (first.message != second.message) return false;
    if (first.kind == Kind::wrong_answer && first.case_name != second.case_name) return false;
  }
  return lines_of(first) == lines_of(second);
}

}  // namespace

std::string_view name_of(Kind kind) {
  return info(kind).name;
}

std::string_view name_of(Severity severity) {
  return severities.at(static_cast<std::size_t>(severity));
}

std::optional<Kind> kind_named(std::string_view name) {
  const auto* found = std::ranges::find(kinds, name, &KindInfo::name);
  if (found == kinds.end()) return std::nullopt;
  return static_cast<Kind>(found - kinds.begin());
}

std::optional<Severity> severity_named(std::string_view name) {
  const auto* found = std::ranges::find(severities, name);
  if (found == severities.end()) return std::nullopt;
  return static_cast<Severity>(found - severities.begin());
}

std::vector<std::string> kind_names() {
  std::vector<std::string> names;
  names.reserve(kinds.size());
  for (const KindInfo& kind : kinds) names.emplace_back(kind.name);
  return names;
}

KindGroup group_of(Kind kind) {
  return info(kind).group;
}

Severity default_severity(Kind kind) {
  return info(kind).severity;
}

std::vector<Finding> fold_repeats(const std::vector<Finding>& findings) {
  std::vector<Finding> folded;
  for (const Finding& finding : findings) {
    const auto first =
        std::ranges::find_if(folded, [&](const Finding& seen) { return is_repeat(seen, finding); });
    if (first == folded.end()) {
      folded.push_back(finding);
    } else {
      first->count += finding.count;
    }
  }
  return folded;
}

bool has_kind(const std::vector<Finding>& findings, Kind kind) {
  return std::ranges::find(findings, kind, &Finding::kind) != findings.end();
}

bool has_own_failure(const std::vector<Finding>& findings) {
  return has_kind(findings, Kind::unsupported) || has_kind(findings, Kind::grader_fault);
}

}  // namespace warpgrade
