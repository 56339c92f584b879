#include "evidence/finding.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

namespace warpgrade {
namespace {

struct KindInfo {
  std::string_view name;
  FindingGroup group;
  Severity severity = Severity::error;
};

// In the order of the enumeration.
constexpr auto kinds = std::to_array<KindInfo>({
    {"compile-error", FindingGroup::build},
    {"missing-entry", FindingGroup::build},
    {"forbidden", FindingGroup::build},
    {"legacy-api", FindingGroup::build, Severity::note},
    {"replaced-file", FindingGroup::build, Severity::note},
    {"wrong-answer", FindingGroup::result},
    {"not-on-device", FindingGroup::result},
    {"rule", FindingGroup::result},
    {"slow", FindingGroup::result},
    {"out-of-bounds", FindingGroup::memory},
    {"misaligned", FindingGroup::memory},
    {"use-after-free", FindingGroup::memory},
    {"uninitialized-read", FindingGroup::memory},
    {"host-access", FindingGroup::memory},
    {"leak", FindingGroup::memory, Severity::warning},
    {"shared-race", FindingGroup::ordering},
    {"global-race", FindingGroup::ordering},
    {"warp-sync", FindingGroup::ordering, Severity::warning},
    {"barrier-divergence", FindingGroup::ordering},
    {"stream-race", FindingGroup::ordering},
    {"unsynchronized", FindingGroup::ordering},
    {"invalid-launch", FindingGroup::api},
    {"api-error", FindingGroup::api},
    {"crash", FindingGroup::process},
    {"timeout", FindingGroup::process},
    {"memory-limit", FindingGroup::process},
    {"output-limit", FindingGroup::process},
    {"partly-checked", FindingGroup::grader, Severity::note},
    {"unsupported", FindingGroup::grader},
    {"grader-fault", FindingGroup::grader},
});
static_assert(kinds.size() == static_cast<std::size_t>(FindingKind::grader_fault) + 1);

constexpr std::array<std::string_view, 3> severities = {"error", "warning", "note"};

constexpr auto patterns = std::to_array<std::string_view>(
    {"none", "never-written", "first-block-only", "ragged-edge", "shifted", "transposed", "scaled"});
static_assert(patterns.size() == static_cast<std::size_t>(AnswerPattern::scaled) + 1);

const KindInfo& info(FindingKind kind) {
  return kinds.at(static_cast<std::size_t>(kind));
}

// The two sides of a race may be seen in either order.
auto lines_of(const Finding& finding) {
  std::set<std::tuple<std::string, int, int>> lines = {{finding.file, finding.cell, finding.line}};
  for (const Place& place : finding.related) lines.emplace(place.file, place.cell, place.line);
  return lines;
}

}  // namespace

std::string_view name_of(FindingKind kind) {
  return info(kind).name;
}

std::string_view name_of(Severity severity) {
  return severities.at(static_cast<std::size_t>(severity));
}

std::string_view name_of(AnswerPattern pattern) {
  return patterns.at(static_cast<std::size_t>(pattern));
}

AnswerPattern pattern_named(std::string_view name) {
  const auto* found = std::ranges::find(patterns, name);
  return found == patterns.end() ? AnswerPattern::none : static_cast<AnswerPattern>(found - patterns.begin());
}

std::optional<FindingKind> kind_named(std::string_view name) {
  const auto* found = std::ranges::find(kinds, name, &KindInfo::name);
  if (found == kinds.end()) return std::nullopt;
  return static_cast<FindingKind>(found - kinds.begin());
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

FindingGroup group_of(FindingKind kind) {
  return info(kind).group;
}

Severity default_severity(FindingKind kind) {
  return info(kind).severity;
}

Place place_of(const Finding& finding) {
  return {finding.file, finding.line, finding.message, finding.cell};
}

bool is_same_line(const Place& first, const Place& second) {
  return first.file == second.file && first.cell == second.cell && first.line == second.line;
}

bool is_repeat(const Finding& first, const Finding& second) {
  if (first.kind != second.kind || first.severity != second.severity) return false;
  if (first.line == 0 || group_of(first.kind) == FindingGroup::build ||
      group_of(first.kind) == FindingGroup::result) {
    if (first.message != second.message) return false;
    if (first.kind == FindingKind::wrong_answer && first.case_name != second.case_name) return false;
  }
  return lines_of(first) == lines_of(second);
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

bool has_kind(const std::vector<Finding>& findings, FindingKind kind) {
  return std::ranges::find(findings, kind, &Finding::kind) != findings.end();
}

bool has_grader_fault(const std::vector<Finding>& findings) {
  return has_kind(findings, FindingKind::unsupported) || has_kind(findings, FindingKind::grader_fault);
}

}  // namespace warpgrade
