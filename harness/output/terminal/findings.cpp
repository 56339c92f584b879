#include "output/terminal/findings.hpp"

#include <fmt/format.h>

#include "evidence/notebook_cells.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

Tone tone_of(Severity severity) {
  if (severity == Severity::note) return Tone::remark;
  return severity == Severity::error ? Tone::bad : Tone::doubtful;
}

std::string heading(const Place& place, Severity severity, const Palette& palette) {
  const std::string where = place.line > 0 ? position_text(place) + ": " : "";
  return palette.paint(Tone::strong, where) +
         palette.paint(tone_of(severity), fmt::format("{}:", name_of(severity))) + " " + place.note;
}

std::string quote(const Sources& sources, const Place& place, const Palette& palette) {
  const Place written = place_in_sources(place, notebook_cells_in(sources));
  const std::string text = source_excerpt(sources, written.file, written.line);
  return text.empty() ? "" : palette.paint(Tone::faint, fmt::format("{:>6} | ", place.line)) + text + "\n";
}

std::string circumstances(const Finding& finding) {
  std::vector<std::string> parts;
  if (!finding.case_name.empty()) parts.push_back(fmt::format("case {}", printable_line(finding.case_name)));
  if (!finding.kernel.empty()) parts.push_back(fmt::format("kernel {}", finding.kernel));
  if (!finding.block.empty()) parts.push_back(fmt::format("block ({})", fmt::join(finding.block, ",")));
  if (!finding.thread.empty()) parts.push_back(fmt::format("thread ({})", fmt::join(finding.thread, ",")));
  if (finding.count > 1 && group_of(finding.kind) != FindingGroup::build)
    parts.push_back(fmt::format("{} times in all", finding.count));
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

std::string source_excerpt(const Sources& sources, const std::string& file, int line, std::size_t longest) {
  const auto source = sources.find(file);
  if (source == sources.end()) return "";
  const std::string decoded = decode_text_file(source->second);
  const std::string_view text = trim(line_of(decoded, line));
  return printable(replace_all(std::string(text.substr(0, longest)), "\t", " ")) +
         (text.size() > longest ? "..." : "");
}

std::string render_findings(const std::vector<Finding>& findings, const Sources& sources,
                            const Palette& palette) {
  std::string text;
  std::string_view last_hint;
  for (const Finding& finding : findings) {
    const Place place = place_of(finding);
    text += fmt::format("{} {}\n", heading(place, finding.severity, palette),
                        palette.paint(Tone::faint, fmt::format("[{}]", name_of(finding.kind))));
    text += quote(sources, place, palette);
    if (const std::string where = circumstances(finding); !where.empty())
      text += palette.paint(Tone::faint, "       = " + where) + "\n";
    for (const Place& related : finding.related) {
      text += heading(related, Severity::note, palette) + "\n";
      if (related.file != place.file || related.line != place.line) text += quote(sources, related, palette);
    }
    if (!finding.hint.empty() && finding.hint != last_hint)
      text += fmt::format("{} {}\n", palette.paint(Tone::good, "hint:"), printable(trim(finding.hint)));
    last_hint = finding.hint;
    text += '\n';
  }
  return text;
}

}  // namespace warpgrade
