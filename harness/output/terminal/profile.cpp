#include "output/terminal/profile.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "output/terminal/findings.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// The counters in [first, last] that are not zero, two to a row.
std::string render_counters(const Counters& counters, Counter first, Counter last, const Palette& palette) {
  Table table({"counter", ">value", "  counter", ">value"});
  std::vector<TableCell> row;
  for (const Counter counter : all_counters) {
    if (counter < first || counter > last || counters[counter] == 0) continue;
    row.push_back({fmt::format("{}{}", row.empty() ? "" : "  ", name_of(counter))});
    row.push_back({short_number(counters[counter])});
    if (row.size() == 4) table.add(std::exchange(row, {}));
  }
  if (!row.empty()) table.add(row);
  return table.render(palette, "  ");
}

std::string render_lines(const KernelProfile& kernel, const Sources& sources, const Palette& palette) {
  using enum Counter;
  constexpr std::size_t excerpt_bytes = 48;
  const std::vector<std::pair<std::string, std::vector<Counter>>> columns = {
      {">instructions", {instructions}},
      {">global bytes", {global_load_bytes, global_store_bytes}},
      {">sectors", {global_load_sectors, global_store_sectors}},
      {">shared bytes", {shared_load_bytes, shared_store_bytes}},
      {">conflicts", {shared_bank_conflicts}},
      {">atomics", {global_atomics, shared_atomics}},
  };
  std::vector<std::string> headings = {"line"};
  for (const auto& column : columns) headings.push_back(column.first);
  headings.emplace_back("source");
  Table table(headings);
  for (const LineProfile& line : kernel.lines) {
    std::vector<TableCell> row = {{fmt::format("{}:{}", line.file, line.line)}};
    for (const auto& column : columns) {
      double sum = 0;
      for (const Counter counter : column.second) sum += line.counters[counter];
      row.push_back({sum > 0 ? short_number(sum) : ""});
    }
    row.push_back({source_excerpt(sources, line.file, line.line, excerpt_bytes), Tone::faint});
    table.add(std::move(row));
  }
  return table.render(palette, "  ");
}

std::string render_timeline(const Profile& profile, const Palette& palette) {
  constexpr double columns = 40;
  constexpr std::array engines = {"compute", "to device", "to host"};
  const double span = std::ranges::max(profile.timeline, {}, &TimelineEntry::end).end;
  Table table({">stream", "engine", "operation", "line", ">start", ">end", ""});
  for (const TimelineEntry& entry : profile.timeline) {
    const auto first = static_cast<std::size_t>(std::min(entry.start / span * columns, columns - 1));
    const auto last = std::max(static_cast<std::size_t>(entry.end / span * columns), first + 1);
    table.add({{entry.stream == 0 ? "default" : std::to_string(entry.stream)},
               {engines.at(static_cast<std::size_t>(entry.engine))},
               {entry.name},
               {entry.line > 0 ? fmt::format("{}:{}", entry.file, entry.line) : ""},
               {fmt::format("{:.3f}", entry.start)},
               {fmt::format("{:.3f}", entry.end)},
               {std::string(first, '.') + std::string(last - first, '#'), Tone::remark}});
  }
  return table.render(palette, "  ");
}

}  // namespace

std::string render_profile(const Profile& profile, const Sources& sources, const Palette& palette) {
  if (profile.timeline.empty()) return "The program ran no kernel and no copy.\n";
  std::string text;
  for (const KernelProfile& kernel : profile.kernels) {
    text +=
        palette.paint(Tone::strong, fmt::format("kernel {}<<<({}), ({})>>>", kernel.name,
                                                fmt::join(kernel.grid, ","), fmt::join(kernel.block, ","))) +
        "\n";
    text += render_counters(kernel.counters, Counter::instructions, Counter::occupancy, palette) + "\n" +
            render_lines(kernel, sources, palette) + "\n";
  }
  text += palette.paint(Tone::strong, "timeline (modelled, in microseconds)") + "\n";
  return text + render_timeline(profile, palette) + "\n" +
         render_counters(profile.totals, Counter::bytes_to_device, Counter::serial_time, palette);
}

}  // namespace warpgrade
