#include "output/terminal/results.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "output/terminal/findings.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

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
    text += fmt::format("case {}{} fails\n", printable_line(failed.name),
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
    const std::string rate =
        time.unit.empty() ? "" : fmt::format(", {} {}", rough_number(time.rate), time.unit);
    text += fmt::format("case {} on {}: {:.3f} ms{}, {:.2f} times the reference's {:.3f} ms{}\n",
                        printable_line(time.case_name), result.provenance.gpu, time.ms, rate, time.ratio,
                        time.reference_ms, yardsticks_of(time));
  }
  return text;
}

}  // namespace

std::string yardsticks_of(const TimeResult& time) {
  std::string text;
  if (time.share_of_limit > 0) {
    text += fmt::format("; {}% of the GPU's {}", rough_number(100 * time.share_of_limit),
                        time.unit == "GFLOP/s" ? "single-precision limit" : "limit");
  }
  if (time.speedup > 0) text += fmt::format("; {} times as fast as one CPU core", rough_number(time.speedup));
  return text;
}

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

}  // namespace warpgrade
