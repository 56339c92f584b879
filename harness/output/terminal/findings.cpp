#include "output/terminal/findings.hpp"

#include <algorithm>
#include <regex>

#include <fmt/format.h>

#include "evidence/notebook_cells.hpp"
#include "judge/causes/folding.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

constexpr std::string_view margin = "       = ";

Tone tone_of(Severity severity) {
  if (severity == Severity::note) return Tone::remark;
  return severity == Severity::error ? Tone::bad : Tone::doubtful;
}

// A terminal would break a long line in the middle of a word. Text of several lines has a layout of its own.
// A word's colour codes take no room.
std::string wrapped(const std::string& text, const Palette& palette) {
  if (palette.columns == 0 || text.find('\n') != std::string::npos) return text + "\n";
  static const std::regex colour("\x1b\\[[0-9;]*m");
  std::string lines;
  std::size_t column = 0;
  for (const std::string& word : split(text, ' ')) {
    const std::size_t width = display_width(std::regex_replace(word, colour, ""));
    const bool fits = column + 1 + width <= palette.columns;
    if (column > 0) lines += fits ? ' ' : '\n';
    column = column > 0 && fits ? column + 1 + width : width;
    lines += word;
  }
  return lines + "\n";
}

std::string heading(const Place& place, Severity severity, const Palette& palette) {
  const std::string where = place.line > 0 ? position_text(place) + ": " : "";
  return palette.paint(Tone::strong, where) +
         palette.paint(tone_of(severity), fmt::format("{}:", name_of(severity))) + " " + place.note;
}

std::string quote(const Sources& sources, const Place& place, const Palette& palette) {
  const Place written = place_in_sources(place, notebook_cells_in(sources));
  const std::string text = source_excerpt(sources, written.file, written.line);
  if (text.empty()) return "";
  return palette.paint(Tone::faint, fmt::format("{:>6} | ", place.line)) +
         (palette.columns > 0 ? cut_to_line(text, margin.size(), palette) : text) + "\n";
}

std::string circumstances(const Finding& finding) {
  std::vector<std::string> parts;
  if (!finding.case_name.empty()) parts.push_back(fmt::format("case {}", printable_line(finding.case_name)));
  if (!finding.kernel.empty()) parts.push_back(fmt::format("kernel {}", finding.kernel));
  if (!finding.block.empty()) parts.push_back(fmt::format("block ({})", fmt::join(finding.block, ",")));
  if (!finding.thread.empty()) parts.push_back(fmt::format("thread ({})", fmt::join(finding.thread, ",")));
  if (!finding.other_cases.empty()) {
    parts.push_back("and wrong on " + count_of(finding.other_cases.size(), "more case"));
  } else if (finding.count > 1 && group_of(finding.kind) != FindingGroup::build &&
             finding.explanation.empty()) {
    parts.push_back(fmt::format("{} times in all", finding.count));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

// Only the first other line is quoted, and the lines where the same fault shows again share one row.
std::string render_related(const Finding& finding, const Sources& sources, const Palette& palette) {
  std::string text;
  std::vector<std::string> repeats;
  bool has_quoted = false;
  for (const Place& related : finding.related) {
    if (related.note == same_fault_note) {
      const bool is_near = related.file == finding.file && related.cell == finding.cell;
      repeats.push_back(is_near ? std::to_string(related.line) : position_text(related));
      continue;
    }
    text += wrapped(heading(related, Severity::note, palette), palette);
    if (has_quoted || is_same_line(related, place_of(finding))) continue;
    text += quote(sources, related, palette);
    has_quoted = true;
  }
  if (repeats.empty()) return text;
  return text +
         palette.paint(Tone::faint, fmt::format("{}also on line{} {}", margin, repeats.size() > 1 ? "s" : "",
                                                fmt::join(repeats, ", "))) +
         "\n";
}

// What follows a semicolon counts the wrong elements, which is of little use beside a fault.
std::string first_wrong_value(const Finding& finding) {
  return finding.message.substr(0, finding.message.find("; "));
}

// Of the effects, one is enough to show what went wrong: the wrong answer if there is one.
std::string render_cause(const Finding& finding, const Palette& palette) {
  std::string text;
  if (!finding.effects.empty()) {
    const auto answer = std::ranges::find(finding.effects, FindingKind::wrong_answer, &Finding::kind);
    const Finding& effect = answer != finding.effects.end() ? *answer : finding.effects.back();
    constexpr std::string_view label = "effect: ";
    text += palette.paint(Tone::faint, label) +
            cut_to_line(first_wrong_value(effect), label.size(), palette) + "\n";
  }
  return finding.explanation.empty()
             ? text
             : text + wrapped(palette.paint(Tone::strong, finding.explanation), palette);
}

std::string render_heading(const Finding& finding, const Place& place, const Palette& palette) {
  const std::string kind = palette.paint(Tone::faint, fmt::format("[{}]", name_of(finding.kind)));
  return wrapped(fmt::format("{} {}", heading(place, finding.severity, palette), kind), palette);
}

// The one line that is enough for a finding that likely follows from the first. Empty for any other.
std::string note_on_consequence(const Finding& first, const Finding& other) {
  if (first.severity != Severity::error || group_of(first.kind) == FindingGroup::result) return "";
  if (other.kind == FindingKind::wrong_answer) {
    const bool adds_little = other.pattern == AnswerPattern::none && other.case_name == first.case_name;
    return adds_little ? first_wrong_value(other) : "";
  }
  // Its own hint would lead away from the missing guard.
  return follows_from_stray_access(first, other) ? "likely from the same slip" : "";
}

// What follows from a stray access comes right after it, whichever case showed it first.
std::vector<Finding> with_consequences_first(std::vector<Finding> findings) {
  if (findings.empty()) return findings;
  std::stable_partition(findings.begin() + 1, findings.end(), [&](const Finding& other) {
    return follows_from_stray_access(findings.front(), other);
  });
  return findings;
}

}  // namespace

std::size_t room_on_line(std::size_t taken, const Palette& palette) {
  constexpr std::size_t usual_columns = 80;
  constexpr std::size_t least_room = 20;
  return std::max(palette.columns > 0 ? palette.columns : usual_columns, taken + least_room) - taken;
}

std::string cut_to_line(std::string text, std::size_t taken, const Palette& palette) {
  const std::size_t room = room_on_line(taken, palette);
  if (display_width(text) <= room) return text;
  // Cutting at a space never splits a character.
  while (contains(text, " ") && display_width(text) + 4 > room) text.erase(text.rfind(' '));
  return text + " ...";
}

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
  bool follows_first = true;
  const std::vector<Finding> ordered = with_consequences_first(findings);
  for (const Finding& finding : ordered) {
    Place place = place_of(finding);
    const bool is_first = &finding == &ordered.front();
    const std::string short_note =
        is_first || !follows_first ? "" : note_on_consequence(ordered.front(), finding);
    follows_first = is_first || !short_note.empty();
    if (!short_note.empty()) {
      place.note = short_note;
      text.pop_back();
      text += render_heading(finding, place, palette) + '\n';
      continue;
    }
    // A missed rule says the same twice, in words and as its formula. Several of them would fill the screen.
    if (palette.columns > 0 && findings.size() > 1 && group_of(finding.kind) == FindingGroup::result)
      place.note = std::string(line_of(place.note, 1));
    text += render_heading(finding, place, palette);
    text += quote(sources, place, palette);
    if (const std::string where = circumstances(finding); !where.empty())
      text += palette.paint(Tone::faint, fmt::format("{}{}", margin, where)) + "\n";
    text += render_related(finding, sources, palette) + render_cause(finding, palette);
    if (!finding.hint.empty() && finding.hint != last_hint)
      text += wrapped(palette.paint(Tone::good, "hint:") + " " + printable(trim(finding.hint)), palette);
    last_hint = finding.hint;
    text += '\n';
  }
  return text;
}

}  // namespace warpgrade
