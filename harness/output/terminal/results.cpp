#include "output/terminal/results.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "output/terminal/estimates.hpp"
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

std::string label_of(const CriterionResult& criterion) {
  return printable_line(criterion.id) + (criterion.bonus ? " (bonus)" : "");
}

// So that a row takes one line, the title gives way to the reason, which is never cut.
std::string remark_on(const CriterionResult& criterion, std::size_t taken, const Palette& palette) {
  if (criterion.reason.empty()) return cut_to_line(printable_line(criterion.title), taken, palette);
  const std::string both = printable_line(criterion.title + ": " + criterion.reason);
  const bool has_room = !criterion.title.empty() && display_width(both) <= room_on_line(taken, palette);
  return has_room ? both : printable_line(criterion.reason);
}

std::string render_criteria(const std::vector<CriterionResult>& criteria, const Palette& palette) {
  const std::vector<std::string> headings = {"criterion", ">points", "status", ""};
  std::vector<std::size_t> widths = {headings[0].size(), headings[1].size() - 1, headings[2].size()};
  std::vector<std::vector<TableCell>> rows;
  for (const CriterionResult& criterion : criteria) {
    rows.push_back({{label_of(criterion)},
                    {fraction(criterion.points, criterion.max)},
                    {std::string(name_of(criterion.status)), tone_of(criterion.status)}});
    for (std::size_t column = 0; column < widths.size(); ++column)
      widths[column] = std::max(widths[column], display_width(rows.back()[column].text));
  }
  const std::size_t taken = std::reduce(widths.begin(), widths.end()) + 2 * widths.size();
  Table table(headings);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const CriterionResult& criterion = criteria[at];
    rows[at].push_back({remark_on(criterion, taken, palette),
                        criterion.status == Verdict::passed ? Tone::faint : Tone::plain});
    table.add(std::move(rows[at]));
  }
  return table.render(palette);
}

// The same with the passed criteria on one line.
std::string render_criteria_briefly(std::vector<CriterionResult> criteria, const Palette& palette) {
  std::vector<std::string> passed;
  std::erase_if(criteria, [&](const CriterionResult& criterion) {
    if (criterion.status == Verdict::passed) passed.push_back(label_of(criterion));
    return criterion.status == Verdict::passed;
  });
  const std::string summary =
      fmt::format("{} {}\n", palette.paint(Tone::good, "passed:"), fmt::join(passed, ", "));
  return (criteria.empty() ? "" : render_criteria(criteria, palette)) + (passed.empty() ? "" : summary);
}

// Those that a finding is about, or else the first. The table of criteria names the others.
std::vector<const CaseResult*> failed_cases_to_show(const Result& result) {
  std::vector<const CaseResult*> shown;
  for (const CaseResult& run : result.cases) {
    if (run.status == Verdict::failed &&
        std::ranges::count(result.findings, run.name, &Finding::case_name) > 0)
      shown.push_back(&run);
  }
  const auto first = std::ranges::find(result.cases, Verdict::failed, &CaseResult::status);
  if (shown.empty() && first != result.cases.end()) shown.push_back(&*first);
  return shown;
}

std::string render_failed_cases(const Result& result, const Palette& palette) {
  // Where the cause is known, what the program printed has little to add.
  const bool is_explained = !result.findings.empty() && !result.findings.front().explains.empty();
  const std::size_t most_lines = is_explained ? 1 : 8;
  std::string text;
  std::string last_printed;
  for (const CaseResult* failed : failed_cases_to_show(result)) {
    std::vector<std::string> sizes;
    sizes.reserve(failed->sizes.size());
    for (const auto& [name, value] : failed->sizes) sizes.push_back(fmt::format("{} = {}", name, value));
    text += fmt::format("case {}{} fails\n", printable_line(failed->name),
                        sizes.empty() ? "" : fmt::format(" ({})", fmt::join(sizes, ", ")));
    if (std::exchange(last_printed, failed->printed) == failed->printed) continue;
    std::vector<std::string> lines = split(failed->printed, '\n');
    lines.resize(std::min(lines.size(), most_lines));
    for (const std::string& line : lines) text += palette.paint(Tone::faint, "  it printed | ") + line + "\n";
  }
  return text;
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
  std::string estimates;
  for (const CaseEstimate& estimate : result.estimates)
    estimates += render_case_estimate(estimate, sources, palette);
  if (!estimates.empty() && std::ranges::count(result.cases, Verdict::failed, &CaseResult::status) > 0)
    estimates += palette.paint(Tone::doubtful, fmt::format("  {}", estimate_of_wrong_code)) + "\n";
  const auto render_with = [&](const std::string& criteria) {
    return render_findings(result.findings, sources, palette) + render_failed_cases(result, palette) +
           criteria + render_times(result) + estimates + palette.paint(tone_of(result), closing) + "\n";
  };
  // Of a screen's 24 rows, one is the next prompt's and two are kept for lines that the terminal breaks.
  constexpr std::ptrdiff_t most_lines = 21;
  const std::string whole = render_with(render_criteria(result.criteria, palette));
  const bool is_too_tall = palette.columns > 0 && std::ranges::count(whole, '\n') > most_lines;
  return is_too_tall ? render_with(render_criteria_briefly(result.criteria, palette)) : whole;
}

}  // namespace warpgrade
