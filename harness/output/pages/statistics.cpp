#include "output/pages/statistics.hpp"

#include <algorithm>
#include <numeric>

#include "system/text/strings.hpp"

namespace warpgrade {

double mean_of(const std::vector<double>& values) {
  return values.empty() ? 0 : std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

void add_headline(PageView& page, const std::string& label, const std::string& figure) {
  page.add("headlines", {{"label", label}, {"figure", figure}});
}

void add_score_distribution(PageView& page, std::vector<double> scores, double max) {
  constexpr int tenths = 10;
  // Points have two decimals, so this parts a score that is exactly on a tenth from the one below it.
  constexpr double below_a_hundredth = 1e-6;
  std::vector<HistogramBin> bins;
  for (int tenth = 0; tenth <= tenths; ++tenth)
    bins.push_back({max * (tenth + 1) / tenths - below_a_hundredth,
                    short_number(max * tenth / tenths) + (tenth < tenths ? "+" : "")});
  page.lists["distribution"] = histogram_of(scores, bins);
  page.texts["max"] = short_number(max);
  if (scores.empty()) return;
  std::ranges::sort(scores);
  add_headline(page, "mean", short_number(mean_of(scores)));
  add_headline(page, "median",
               short_number((scores[scores.size() / 2] + scores[(scores.size() - 1) / 2]) / 2));
}

std::vector<PageView> histogram_of(const std::vector<double>& values, const std::vector<HistogramBin>& bins) {
  if (values.empty()) return {};
  std::vector<double> counts(bins.size());
  for (const double value : values)
    ++counts[std::ranges::lower_bound(bins.begin(), bins.end() - 1, value, {}, &HistogramBin::limit) -
             bins.begin()];
  const double most = std::ranges::max(counts);
  PageView histogram;
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    histogram.add("bins", {{"label", bins[bin].label},
                           {"count", counts[bin] > 0 ? short_number(counts[bin]) : ""},
                           {"height", percent(counts[bin], most)}});
  }
  return {histogram};
}

}  // namespace warpgrade
