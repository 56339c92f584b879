#include "output/pages/figures.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "system/text/strings.hpp"

namespace warpgrade {

PageView mismatch_figure(const MismatchMap& map) {
  const std::map<char, std::string> classes = {{MismatchMap::right, "right"},
                                               {MismatchMap::partly_wrong, "partly"},
                                               {MismatchMap::wrong, "wrong"},
                                               {MismatchMap::unwritten, "unwritten"}};
  const std::size_t width = std::max(map.width, 1U);
  const std::size_t height = (map.cells.size() + width - 1) / width;
  std::map<char, std::string> paths;
  for (std::size_t start = 0; start < map.cells.size();) {
    const std::size_t line_end = std::min((start / width + 1) * width, map.cells.size());
    const std::size_t end = std::min(map.cells.find_first_not_of(map.cells[start], start), line_end);
    paths[map.cells[start]] +=
        fmt::format("M{} {}h{}v1h-{}z", start % width, start / width, end - start, end - start);
    start = end;
  }
  constexpr std::size_t longest_side = 320;
  constexpr std::size_t largest_cell = 16;
  const std::size_t cell = std::clamp<std::size_t>(longest_side / std::max(width, height), 1, largest_cell);
  PageView figure{{{"buffer", map.buffer},
                   {"columns", std::to_string(width)},
                   {"rows", std::to_string(height)},
                   {"pixels", std::to_string(width * cell)},
                   {"shape", map.is_matrix ? fmt::format("{} rows of {}", map.rows, map.columns)
                                           : fmt::format("{} elements, left to right", map.columns)},
                   {"is_coarse", flag(map.cells.size() < map.rows * map.columns)}}};
  const std::map<char, std::string> meanings = {{MismatchMap::right, "right"},
                                                {MismatchMap::partly_wrong, "partly wrong"},
                                                {MismatchMap::wrong, "wrong"},
                                                {MismatchMap::unwritten, "never written"}};
  for (const auto& [sign, path] : paths) {
    if (classes.contains(sign))
      figure.add("areas", {{"class", classes.at(sign)}, {"meaning", meanings.at(sign)}, {"path", path}});
  }
  return figure;
}

std::vector<PageView> timeline_lanes(const std::vector<TimelineEntry>& timeline) {
  constexpr std::array engines = {"compute", "upload", "download"};
  if (timeline.empty()) return {};
  const double span = std::ranges::max(timeline, {}, &TimelineEntry::end).end;
  std::map<unsigned, PageView> streams;
  for (const TimelineEntry& entry : timeline) {
    PageView& lane = streams[entry.stream];
    lane.texts["stream"] = entry.stream == 0 ? "default" : fmt::format("stream {}", entry.stream);
    lane.add("spans", {{"class", engines.at(static_cast<std::size_t>(entry.engine))},
                       {"left", percent(entry.start, span)},
                       {"width", percent(entry.end - entry.start, span)},
                       {"what", entry.line > 0 ? fmt::format("{}, {}:{}", entry.name, entry.file, entry.line)
                                               : entry.name}});
  }
  std::vector<PageView> lanes;
  lanes.reserve(streams.size());
  for (auto& stream : streams) lanes.push_back(std::move(stream.second));
  return lanes;
}

std::vector<PageView> cost_rows(const Counters& own, const Counters& reference) {
  using enum Counter;
  std::vector<PageView> rows;
  for (const Counter counter :
       {instructions, busiest_thread_instructions, global_load_bytes, global_load_sectors, global_store_bytes,
        global_store_sectors, shared_load_bytes, shared_bank_conflicts, global_atomics, shared_atomics,
        barriers, divergent_branches, launches, bytes_to_device, bytes_to_host}) {
    const double most = std::max(own[counter], reference[counter]);
    if (most == 0) continue;
    rows.push_back(
        {{{"counter", replace_all(std::string(name_of(counter)), "_", " ")},
          {"own", compact_number(own[counter])},
          {"reference", compact_number(reference[counter])},
          {"own_bar", percent(own[counter], most)},
          {"reference_bar", percent(reference[counter], most)},
          {"ratio",
           reference[counter] > 0 ? short_number(own[counter] / reference[counter]) + "\u00d7" : ""}}});
  }
  return rows;
}

std::string cost_of_line(const Counters& counters) {
  using enum Counter;
  std::vector<std::string> parts;
  for (const auto& [value, unit] : {std::pair(counters[instructions], "instr."),
                                    {counters[global_load_bytes] + counters[global_store_bytes], "global B"},
                                    {counters[shared_load_bytes] + counters[shared_store_bytes], "shared B"},
                                    {counters[shared_bank_conflicts], "conflicts"},
                                    {counters[global_atomics] + counters[shared_atomics], "atomics"}}) {
    if (value > 0)
      parts.push_back(fmt::format("{}\u00a0{}", compact_number(value), replace_all(unit, " ", "\u00a0")));
  }
  return fmt::format("{}", fmt::join(parts, " \u00b7 "));
}

}  // namespace warpgrade
