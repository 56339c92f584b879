#include "report/results.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "report/findings.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace warpgrade {
namespace {

Tone tone_of(Verdict verdict) {
  if (verdict == Verdict::passed) return Tone::good;
  if (verdict == Verdict::pending) return Tone::remark;
  return verdict == Verdict::failed ? Tone::bad : Tone::doubtful;
}

Tone tone_of(const Result& result) {
  if (result.status == Status::review) return Tone::doubtful;
  return result.has_lost_points() ? Tone::bad : Tone::good;
}

std::string fraction(double points, double max) {
  return fmt::format("{}/{}", short_number(points), short_number(max));
}

std::string number_or_blank(double value) {
  return value > 0 ? short_number(value) : "";
}

std::string render_criteria(const Result& result, const Palette& palette) {
  Table table({"criterion", ">points", "status", ""});
  for (const CriterionResult& criterion : result.criteria) {
    const std::string remark = criterion.reason.empty() || criterion.title.empty()
                                   ? criterion.title + criterion.reason
                                   : criterion.title + ": " + criterion.reason;
    table.add({{printable_line(criterion.id) + (criterion.bonus ? " (bonus)" : "")},
               {fraction(criterion.points, criterion.max)},
               {std::string(name_of(criterion.status)), tone_of(criterion.status)},
               {printable_line(remark), criterion.status == Verdict::passed ? Tone::faint : Tone::plain}});
  }
  return table.render(palette);
}

std::string render_failed_cases(const Result& result, const Palette& palette) {
  std::string text;
  std::string last_printed;
  for (const CaseResult& failed : result.cases) {
    if (failed.status != Verdict::failed) continue;
    std::vector<std::string> sizes;
    for (const auto& [name, value] : failed.sizes) sizes.push_back(fmt::format("{} = {}", name, value));
    text += fmt::format("case {}{} is wrong\n", printable_line(failed.name),
                        sizes.empty() ? "" : fmt::format(" ({})", fmt::join(sizes, ", ")));
    if (std::exchange(last_printed, failed.printed) == failed.printed) continue;
    constexpr std::size_t most_lines = 8;
    std::vector<std::string> lines = split(failed.printed, '\n');
    lines.resize(std::min(lines.size(), most_lines));
    for (const std::string& line : lines) text += palette.paint(Tone::faint, "  it printed | ") + line + "\n";
  }
  return text.empty() ? text : text + "\n";
}

std::string render_times(const Result& result) {
  std::string text;
  for (const TimeResult& time : result.times) {
    std::string rate = time.unit.empty() ? "" : fmt::format(", {:.0f} {}", time.rate, time.unit);
    if (time.share_of_limit > 0)
      rate += fmt::format(" ({:.0f}% of the GPU's limit)", 100 * time.share_of_limit);
    text += fmt::format("case {} on {}: {:.3f} ms{}, {:.2f} times the reference's {:.3f} ms\n",
                        printable_line(time.case_name), result.provenance.gpu, time.ms, rate, time.ratio,
                        time.reference_ms);
  }
  return text;
}

// The kinds of its errors and warnings, the most telling first.
std::string kinds_of(const Result& result) {
  std::vector<std::string_view> kinds;
  for (const Finding& finding : result.findings) {
    if (finding.severity != Severity::note && std::ranges::count(kinds, name_of(finding.kind)) == 0)
      kinds.push_back(name_of(finding.kind));
  }
  return fmt::format("{}", fmt::join(kinds, ", "));
}

}  // namespace

std::string render_result(const Result& result, const Sources& sources, const Palette& palette) {
  std::string closing =
      fmt::format("{}: {} points", printable_line(result.task), fraction(result.score, result.max));
  if (result.bonus > 0) closing += fmt::format(" and {} bonus", short_number(result.bonus));
  if (result.pending > 0) closing += fmt::format(", {} not assessed yet", short_number(result.pending));
  if (result.status == Status::review) closing += "; a person must review it";
  return render_findings(result.findings, sources, palette) + render_failed_cases(result, palette) +
         render_criteria(result, palette) + "\n" + render_times(result) +
         palette.paint(tone_of(result), closing) + "\n";
}

std::string render_class(const std::vector<Grading>& gradings, const Palette& palette) {
  const bool timed =
      std::ranges::any_of(gradings, [](const Grading& grading) { return !grading.result.times.empty(); });
  Table table({"student", ">score", ">pending", "status", timed ? ">ms (x reference)" : "", "findings"});
  std::map<Status, std::size_t> counts;
  double total = 0;
  for (const Grading& grading : gradings) {
    const Result& result = grading.result;
    ++counts[result.status];
    total += result.score;
    table.add(
        {{grading.student},
         {fraction(result.score, result.max) + (result.bonus > 0 ? " +" + short_number(result.bonus) : ""),
          tone_of(result)},
         {number_or_blank(result.pending)},
         {std::string(name_of(result.status)),
          result.status == Status::review ? Tone::doubtful : Tone::plain},
         {result.times.empty()
              ? ""
              : fmt::format("{:.3f} ({:.2f})", result.times.front().ms, result.times.front().ratio)},
         {kinds_of(result)}});
  }
  return fmt::format("{}\n{}: {} graded, {} with points pending, {} to review; mean score {}\n",
                     table.render(palette), count_of(gradings.size(), "submission"), counts[Status::graded],
                     counts[Status::pending], counts[Status::review],
                     short_number(total / static_cast<double>(std::max<std::size_t>(gradings.size(), 1))));
}

std::string render_history(const std::vector<Grading>& gradings, const Palette& palette) {
  constexpr std::size_t hash_letters = 10;
  Table table(
      {">attempt", "graded at", ">score", ">pending", "status", "task hash", "seed", "toolkit", "GPU"});
  for (const Grading& grading : gradings) {
    const Result& result = grading.result;
    const Provenance& origin = result.provenance;
    table.add({{std::to_string(grading.attempt)},
               {grading.graded_at},
               {fraction(result.score, result.max)},
               {number_or_blank(result.pending)},
               {std::string(name_of(result.status))},
               {origin.task_hash.substr(0, hash_letters)},
               {printable_line(origin.seed)},
               {origin.toolkit},
               {origin.gpu}});
  }
  return table.render(palette);
}

}  // namespace warpgrade
