#include "output/terminal/estimates.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "evidence/notebook_cells.hpp"
#include "judge/estimate/explanation.hpp"
#include "output/terminal/findings.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

constexpr std::size_t most_lines_shown = 3;
constexpr std::size_t most_changes_shown = 2;
// Of the kernels' time, for a kernel or a line to be worth a word.
constexpr double least_share_shown = 0.05;

std::string two_digits(double value) {
  if (value <= 0) return "0";
  const int last_place = static_cast<int>(std::floor(std::log10(value))) - 1;
  const double unit = std::pow(10.0, last_place);
  return fmt::format("{:.{}f}", std::round(value / unit) * unit, std::max(-last_place, 0));
}

std::string estimated_place_text(const std::string& file, int line, const Sources& sources) {
  std::vector<Finding> at = {{.file = file, .line = line}};
  place_in_notebooks(at, notebook_cells_in(sources));
  return printable_line(position_text(place_of(at[0])));
}

// Broken between words on a terminal.
std::string indented_sentence(const std::string& text, const Palette& palette) {
  std::string lines;
  std::string line = " ";
  for (const std::string& word : split(text, ' ')) {
    if (palette.columns > 0 && line.size() > 4 && display_width(line + word) >= palette.columns) {
      lines += line + "\n";
      line = "   ";
    }
    line += " " + word;
  }
  return lines + line + "\n";
}

std::string render_kernel_table(const Estimate& estimate, const Palette& palette) {
  Table table({"kernel", ">launches", ">time", "bound"});
  for (const KernelEstimate& kernel : estimate.kernels) {
    constexpr std::size_t longest_name = 40;
    const std::string name = printable_line(kernel.name.substr(0, longest_name));
    table.add(
        {{kernel.name.size() > longest_name ? name + "..." : name},
         {std::to_string(kernel.launches)},
         {estimated_time_text(kernel.ms)},
         {kernel.limit == kernel.bound ? kernel.bound : fmt::format("{}: {}", kernel.bound, kernel.limit)}});
  }
  if (estimate.copy_ms > 0)
    table.add({{"copies, other calls", Tone::faint}, {""}, {estimated_time_text(estimate.copy_ms)}, {""}});
  return table.render(palette, "  ");
}

double kernels_ms(const Estimate& estimate) {
  double sum = 0;
  for (const KernelEstimate& kernel : estimate.kernels) sum += kernel.ms;
  return sum;
}

std::string render_dearest_lines(const Estimate& estimate, const Sources& sources, const Palette& palette) {
  const double whole = kernels_ms(estimate);
  Table table({"line", ">time", "source"});
  bool has_rows = false;
  for (const KernelEstimate& kernel : estimate.kernels) {
    for (std::size_t index = 0; index < std::min(kernel.lines.size(), most_lines_shown); ++index) {
      const LineEstimate& line = kernel.lines[index];
      if (line.ms < least_share_shown * whole) break;
      const std::string place = estimated_place_text(line.file, line.line, sources);
      constexpr std::size_t other_columns = 21;
      table.add({{place},
                 {estimated_time_text(line.ms)},
                 {source_excerpt(sources, line.file, line.line,
                                 room_on_line(place.size() + other_columns, palette)),
                  Tone::faint}});
      has_rows = true;
    }
  }
  return has_rows ? table.render(palette, "  ") : "";
}

// Without `whole_ms`, a change is measured against its kernel.
std::string render_reasons(const Estimate& estimate, double whole_ms, double reference_ms,
                           const Sources& sources, const Palette& palette) {
  std::string text =
      render_kernel_table(estimate, palette) + render_dearest_lines(estimate, sources, palette);
  for (const KernelEstimate& kernel : estimate.kernels) {
    for (std::size_t index = 0; index < std::min(kernel.advice.size(), most_changes_shown); ++index) {
      const SpeedAdvice& advice = kernel.advice[index];
      if (advice.saved_ms < least_share_shown * whole_ms) break;
      const std::string subject = advice.line > 0 ? estimated_place_text(advice.file, advice.line, sources)
                                                  : printable_line(kernel.name);
      text += indented_sentence(
          fmt::format("{} {}.", subject,
                      advice_text(advice, whole_ms > 0 ? whole_ms : kernel.ms, reference_ms)),
          palette);
    }
  }
  if (const double in_turn = estimate.copy_ms + kernels_ms(estimate);
      estimate.copy_ms > in_turn / 2 && whole_ms > 0) {
    const bool overlaps = estimate.ms < (1 - least_share_shown) * in_turn;
    text += indented_sentence(
        overlaps ? fmt::format("Copies take most of the time. Without overlap, all would take about {}.",
                               estimated_time_text(in_turn))
                 : "Copies and other calls take most of the time, and nothing overlaps them.",
        palette);
  }
  for (const std::string& doubt : doubt_texts(estimate))
    text += palette.paint(Tone::doubtful, indented_sentence(doubt, palette));
  return text;
}

}  // namespace

std::string estimated_time_text(double ms) {
  return ms < 995 ? two_digits(ms) + " ms" : two_digits(ms / 1000) + " s";
}

std::string card_text(const Estimate& estimate) {
  return printable_line(estimate.gpu) + (estimate.is_validated ? "" : " (not validated)");
}

std::string estimate_summary(const CaseEstimate& estimate) {
  if (!estimate.obstacle.empty()) return "none, as " + printable_line(estimate.obstacle);
  const std::string time = "about " + estimated_time_text(estimate.own.ms);
  if (estimate.ratio() == 0) return time + "; the reference's time on this card is not known";
  return fmt::format("{}, {}x the reference's {}", time, two_digits(estimate.ratio()),
                     estimated_time_text(estimate.reference_ms));
}

std::string advice_text(const SpeedAdvice& advice, double ms, double reference_ms) {
  // Where work overlaps, the whole may be less than what one kernel could save.
  const double after = std::max(ms - advice.saved_ms, ms / 1e6);
  return fmt::format(
      "{}; {}, about {}", advice.observation, advice.remedy,
      reference_ms > 0 ? two_digits(after / reference_ms) + "x the reference" : estimated_time_text(after));
}

std::vector<std::string> doubt_texts(const Estimate& estimate) {
  std::vector<std::string> texts;
  for (const EstimateDoubt doubt : estimate.doubts) {
    std::vector<std::string> kernels;
    for (const KernelEstimate& kernel : estimate.kernels) {
      if (std::ranges::count(kernel.doubts, doubt) > 0) kernels.push_back(printable_line(kernel.name));
    }
    texts.push_back(fmt::format("The estimate{}{} may be far off: {}.", kernels.empty() ? "" : " for ",
                                fmt::join(kernels, ", "), describe_doubt(doubt)));
  }
  return texts;
}

std::string render_estimate(const Estimate& estimate, const Sources& sources, const Palette& palette) {
  if (estimate.kernels.empty()) return "There is no estimate, as no kernel ran to its end.\n";
  const std::string heading = fmt::format("estimate for the {}: about {} of kernels and copies",
                                          card_text(estimate), estimated_time_text(estimate.ms));
  return palette.paint(Tone::strong, heading) + "\n" + render_reasons(estimate, 0, 0, sources, palette);
}

std::string render_case_estimate(const CaseEstimate& estimate, const Sources& sources,
                                 const Palette& palette) {
  const std::string heading = fmt::format(
      "estimate for case {} on the {}:", printable_line(estimate.case_name), card_text(estimate.own));
  const std::string summary = estimate_summary(estimate);
  const bool fits = palette.columns == 0 || display_width(heading + summary) < palette.columns;
  std::string text = palette.paint(Tone::strong, heading) +
                     (fits ? " " + summary + "\n" : "\n" + indented_sentence(summary, palette));
  if (estimate.own.kernels.empty()) return text;
  return text + render_reasons(estimate.own, estimate.own.ms, estimate.reference_ms, sources, palette);
}

}  // namespace warpgrade
