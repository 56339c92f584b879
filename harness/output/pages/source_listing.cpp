#include "output/pages/source_listing.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "output/pages/costs.hpp"
#include "output/terminal/estimates.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// Beyond these, only annotated lines are listed, and a line is cut. They bound a page's size.
constexpr int most_plain_lines = 3000;
constexpr std::size_t longest_line = 2000;

}  // namespace

std::string finding_anchor(std::size_t index) {
  return fmt::format("finding-{}", index + 1);
}

std::string SourceListing::Line::anchor() const {
  return fmt::format("f{}-{}", file, number);
}

SourceListing::SourceListing(const Sources& sources) : cells_(notebook_cells_in(sources)) {
  for (const auto& [name, content] : sources) {
    std::vector<std::string> lines = split(decode_saved_text(content).text, '\n');
    if (!lines.empty() && lines.back().empty()) lines.pop_back();
    files_.push_back({name, std::move(lines)});
  }
}

std::optional<SourceListing::Line> SourceListing::line_at(const Place& found_at) const {
  const Place place = place_in_sources(found_at, cells_);
  const auto file = std::ranges::find(files_, place.file, &File::name);
  if (file == files_.end() || place.line < 1 || place.line > std::ssize(file->lines)) return std::nullopt;
  return Line{static_cast<std::size_t>(file - files_.begin()), place.line};
}

// A finding's line is in a cell, not in the file that several cells may have written together.
int SourceListing::shown_number(Line line) const {
  int first_line = 1;
  for (const NotebookCell& cell : cells_) {
    if (cell.file == files_[line.file].name && cell.first_line <= line.number) first_line = cell.first_line;
  }
  return line.number - first_line + 1;
}

std::string SourceListing::label_of(const Place& place) const {
  if (place.line < 1) return "";
  const bool is_foreign =
      !files_.empty() && std::ranges::count(files_, place_in_sources(place, cells_).file, &File::name) == 0;
  return position_text(place) + (is_foreign ? " (not your file)" : "");
}

PageTexts SourceListing::link_to(const Place& place) const {
  const std::optional<Line> line = line_at(place);
  const bool is_shown = line && (line->number <= most_plain_lines || annotations_.contains(*line));
  return {{"place", label_of(place)}, {"anchor", is_shown ? line->anchor() : ""}};
}

PageTexts SourceListing::link_to_source(const std::string& file, int line) const {
  std::vector<Finding> at = {{.file = file, .line = line}};
  place_in_notebooks(at, cells_);
  return link_to(place_of(at.front()));
}

void SourceListing::add_times(const Estimate& estimate) {
  for (const KernelEstimate& kernel : estimate.kernels) {
    for (const LineEstimate& estimated : kernel.lines) {
      if (const std::optional<Line> line = line_at({estimated.file, estimated.line}))
        most_ms_ = std::max(most_ms_, times_[*line] += estimated.ms);
    }
  }
}

void SourceListing::annotate(const Place& place, FindingKind kind, Severity severity,
                             const std::string& anchor) {
  const std::optional<Line> line = line_at(place);
  if (!line) return;
  Annotations& annotations = annotations_[*line];
  annotations.worst = std::min(annotations.worst, severity);
  annotations.notes.push_back({{{"kind", std::string(name_of(kind))},
                                {"severity", std::string(name_of(severity))},
                                {"message", place.note}}});
  if (!anchor.empty()) annotations.anchors.push_back({{{"id", anchor}}});
}

void SourceListing::add_costs(const Profile& profile) {
  for (const KernelProfile& kernel : profile.kernels) {
    for (const LineProfile& counted : kernel.lines) {
      const std::optional<Line> line = line_at({counted.file, counted.line});
      if (!line) continue;
      Counters& cost = costs_[*line];
      cost.merge(counted.counters);
      most_instructions_ = std::max(most_instructions_, cost[Counter::instructions]);
    }
  }
}

PageView SourceListing::line_view(Line line) const {
  const std::string_view code = line_of(files_[line.file].lines[line.number - 1], 1);
  PageView view{
      {{"anchor", line.anchor()},
       {"number", std::to_string(shown_number(line))},
       {"code", std::string(code.substr(0, longest_line)) + (code.size() > longest_line ? "..." : "")}}};
  if (const auto cost = costs_.find(line); cost != costs_.end()) {
    view.texts["cost"] = cost_of_line(cost->second);
    view.texts["heat"] = percent(cost->second[Counter::instructions], most_instructions_);
  }
  if (!times_.empty()) {
    const double ms = times_.contains(line) ? times_.at(line) : 0;
    view.texts["line_time"] = ms >= most_ms_ / 1000 ? estimated_time_text(ms) : "";
    view.texts["heat"] = percent(ms, most_ms_);
  }
  if (const auto annotations = annotations_.find(line); annotations != annotations_.end()) {
    view.texts["flagged"] = name_of(annotations->second.worst);
    view.lists = {{"notes", annotations->second.notes}, {"finding_anchors", annotations->second.anchors}};
  }
  return view;
}

std::vector<PageView> SourceListing::files() const {
  std::vector<PageView> views;
  for (std::size_t index = 0; index < files_.size(); ++index) {
    const File& file = files_[index];
    PageView& view = views.emplace_back(
        PageView{{{"file", file.name}, {"is_cut", flag(file.lines.size() > most_plain_lines)}}});
    for (Line line{index, 1}; line.number <= std::ssize(file.lines); ++line.number) {
      if (line.number <= most_plain_lines || annotations_.contains(line))
        view.lists["lines"].push_back(line_view(line));
    }
  }
  return views;
}

}  // namespace warpgrade
