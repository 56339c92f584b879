#include "simulator/machine/locations.hpp"

#include <filesystem>

#include <fmt/format.h>

#include "protocol/job.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

Library library_of_path(std::string_view path) {
  if (contains(path, "/thrust/")) return Library::thrust;
  if (contains(path, "/cub/")) return Library::cub;
  if (contains(path, "/cooperative_groups")) return Library::cooperative_groups;
  return Library::none;
}

}  // namespace

Locations::Locations(std::string source_root, std::map<std::string, std::string> sources,
                     std::map<std::string, std::string> course_files)
    : source_root_(std::move(source_root)),
      sources_(std::move(sources)),
      course_files_(std::move(course_files)) {}

LocationId Locations::intern(const std::vector<Place>& stack) {
  constexpr std::size_t most_frames = 4;
  Location location;
  std::string key;
  for (const Place& frame : stack) {
    std::string name = std::filesystem::path(frame.file).lexically_normal().string();
    const auto of_course = course_files_.find(name);
    if (name.starts_with(source_root_)) name.erase(0, source_root_.size());
    if (name.starts_with(header_folder)) name.erase(0, header_folder.size() + 1);
    if (of_course != course_files_.end()) {
      if (location.frames.empty() && !location.course_line)
        location.course_line = {of_course->second, frame.line};
    } else if (sources_.contains(name)) {
      const Place own{name, frame.line};
      if (location.frames.size() == most_frames ||
          (!location.frames.empty() && location.frames.back() == own))
        continue;
      location.frames.push_back(own);
      key += fmt::format("{}:{}|", name, frame.line);
    } else if (location.frames.empty() && !location.course_line && library_of_path(name) != Library::none) {
      location.library = library_of_path(name);
    }
  }
  if (const std::optional<Place>& line = location.course_line) {
    key += fmt::format("in {}:{}|", line->file, line->line);
    if (location.frames.empty()) location.frames.push_back(*line);
  }
  key += std::to_string(static_cast<int>(location.library));
  if (const auto known = ids_.find(key); known != ids_.end()) return known->second;
  if (locations_.size() > last_location) return unknown_location;
  locations_.push_back(std::move(location));
  return ids_[key] = static_cast<LocationId>(locations_.size() - 1);
}

void Locations::place(Finding& finding, LocationId id) const {
  const std::vector<Place>& frames = locations_[id].frames;
  if (frames.empty()) return;
  finding.file = frames.front().file;
  finding.line = frames.front().line;
  for (std::size_t caller = 1; caller < frames.size(); ++caller) {
    finding.related.push_back({frames[caller].file, frames[caller].line, "called from here"});
  }
  if (const std::optional<Place>& line = locations_[id].course_line; line && !locations_[id].is_course_only())
    finding.related.push_back({line->file, line->line, "it happens here, in the course's code"});
}

void Locations::relate(Finding& finding, LocationId id, std::string note) const {
  const std::vector<Place>& frames = locations_[id].frames;
  if (!frames.empty()) finding.related.push_back({frames.front().file, frames.front().line, std::move(note)});
}

std::string Locations::text(LocationId id) const {
  const std::vector<Place>& frames = locations_[id].frames;
  return frames.empty() ? "an unknown line" : fmt::format("{}:{}", frames.front().file, frames.front().line);
}

std::string Locations::source_line(LocationId id) const {
  const std::vector<Place>& frames = locations_[id].frames;
  if (frames.empty() || locations_[id].is_course_only()) return "";
  return std::string(line_of(sources_.at(frames.front().file), frames.front().line));
}

}  // namespace warpgrade::sim
