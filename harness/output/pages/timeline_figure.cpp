#include "output/pages/timeline_figure.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// Also the CSS class that colours the engine's bars.
std::string engine_name(Engine engine) {
  constexpr std::array names = {"compute", "upload", "download"};
  return names.at(static_cast<std::size_t>(engine));
}

// The operations that one line of the source issues under one name.
struct CallSite {
  const TimelineEntry* first = nullptr;
  std::size_t count = 0;
  double duration = 0;
};

// Returns the site's number, from 1, in the order of issue.
std::size_t count_in(std::vector<CallSite>& sites, const TimelineEntry& entry) {
  auto site = std::ranges::find_if(sites, [&](const CallSite& known) {
    const TimelineEntry& other = *known.first;
    return other.name == entry.name && other.engine == entry.engine && other.file == entry.file &&
           other.line == entry.line;
  });
  if (site == sites.end()) site = sites.insert(site, {&entry});
  ++site->count;
  site->duration += entry.end - entry.start;
  return static_cast<std::size_t>(site - sites.begin()) + 1;
}

std::string operation_name(const TimelineEntry& entry) {
  if (entry.engine == Engine::compute) return entry.name;
  return entry.engine == Engine::upload ? "copy to the device" : "copy to the host";
}

std::string short_operation_name(const TimelineEntry& entry) {
  return entry.engine == Engine::compute ? entry.name : engine_name(entry.engine);
}

}  // namespace

bool is_about_streams(const CaseRun& run) {
  return !run.profile.timeline.empty() &&
         std::max(run.profile.totals[Counter::streams], run.reference_counters[Counter::streams]) > 1;
}

PageView timeline_figure(const Profile& profile, const std::string& case_name, const SourceListing& listing) {
  const std::vector<TimelineEntry>& timeline = profile.timeline;
  const double end = std::ranges::max(timeline, {}, &TimelineEntry::end).end;
  const double makespan = profile.totals[Counter::makespan];
  PageView figure{{{"case", case_name},
                   {"end", rough_number(end)},
                   {"makespan", rough_number(makespan)},
                   {"serial_time", rough_number(profile.totals[Counter::serial_time])},
                   {"is_cut", flag(end < makespan)}}};
  std::map<unsigned, PageView> lanes;
  std::vector<CallSite> sites;
  for (const TimelineEntry& entry : timeline) {
    PageView& lane = lanes[entry.stream];
    lane.texts["stream"] = entry.stream == 0 ? "default" : fmt::format("stream {}", entry.stream);
    lane.add("spans", {{"class", engine_name(entry.engine)},
                       {"left", percent(entry.start, end)},
                       {"width", percent(entry.end - entry.start, end)},
                       {"label", std::to_string(count_in(sites, entry))},
                       {"short_name", short_operation_name(entry)},
                       {"what", operation_name(entry)}});
  }
  for (auto& lane : lanes) figure.lists["lanes"].push_back(std::move(lane.second));
  for (std::size_t index = 0; index < sites.size(); ++index) {
    const TimelineEntry& entry = *sites[index].first;
    figure.add("call_sites", listing.link_to({entry.file, entry.line}))
        .texts.insert({{"class", engine_name(entry.engine)},
                       {"label", std::to_string(index + 1)},
                       {"what", operation_name(entry)},
                       {"times", sites[index].count == 1 ? "once" : count_of(sites[index].count, "time")},
                       {"duration", rough_number(sites[index].duration)}});
  }
  return figure;
}

}  // namespace warpgrade
