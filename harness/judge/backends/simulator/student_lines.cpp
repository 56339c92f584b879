#include "judge/backends/simulator/student_lines.hpp"

#include <algorithm>
#include <set>

namespace warpgrade {

void point_at_launches(const SimulatorJob& job, SimulatorReport& report) {
  std::set<std::string> of_course;
  for (const auto& file : job.course_files) of_course.insert(file.second);
  for (Finding& finding : report.findings) {
    if (finding.kernel.empty() || !of_course.contains(finding.file)) continue;
    const auto launch = std::ranges::find_if(report.profile.timeline, [&](const TimelineEntry& entry) {
      return entry.name == finding.kernel && entry.line > 0 && !of_course.contains(entry.file);
    });
    if (launch == report.profile.timeline.end()) continue;
    finding.related.push_back({finding.file, finding.line, "it happens here, in the course's kernel"});
    finding.file = launch->file;
    finding.line = launch->line;
  }
}

void point_at_only_store(const Sources& sources, CaseRun& run) {
  std::set<std::pair<std::string, int>> stores;
  for (const KernelProfile& kernel : run.profile.kernels) {
    for (const LineProfile& line : kernel.lines) {
      if (line.counters[Counter::global_store_bytes] > 0) stores.emplace(line.file, line.line);
    }
  }
  // Any other error is the likelier cause, and has a line of its own.
  if (stores.size() != 1 || !sources.contains(stores.begin()->first) || run.findings.size() != 1) return;
  Finding& finding = run.findings.front();
  if (finding.kind != FindingKind::wrong_answer || finding.line != 0) return;
  std::tie(finding.file, finding.line) = *stores.begin();
  finding.hint += " The line shown is the only one at which a kernel stores a result.";
}

void point_at_main_store(const Sources& sources, CaseRun& run) {
  const auto is_wrong_answer = [](const Finding& finding) {
    return finding.kind == FindingKind::wrong_answer;
  };
  // If elements are only missing, the launch or a copy is as likely at fault.
  const auto lacks_elements = [](const MismatchMap& map) {
    return map.cells.find(MismatchMap::unwritten) != std::string::npos &&
           map.cells.find(MismatchMap::wrong) == std::string::npos;
  };
  const Profile& profile = run.profile;
  if (profile.kernels.size() != 1 || profile.kernels.front().lines.empty() ||
      profile.totals[Counter::global_atomics] > 0 || !std::ranges::all_of(run.findings, is_wrong_answer) ||
      std::ranges::any_of(run.mismatches, lacks_elements))
    return;
  const auto stored = [](const LineProfile& line) { return line.counters[Counter::global_store_bytes]; };
  const LineProfile& main = *std::ranges::max_element(profile.kernels.front().lines, {}, stored);
  constexpr double least_share = 0.9;
  if (stored(main) <= least_share * profile.totals[Counter::global_store_bytes] ||
      !sources.contains(main.file))
    return;
  for (Finding& finding : run.findings) {
    if (finding.line != 0 || !finding.index) continue;
    finding.file = main.file;
    finding.line = main.line;
    finding.hint += " The line shown is where the kernel stores its results.";
  }
}

}  // namespace warpgrade
