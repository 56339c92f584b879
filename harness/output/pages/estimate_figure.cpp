#include "output/pages/estimate_figure.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "output/terminal/estimates.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// A logarithmic axis over whole powers of ten, in the units of the figure's viewBox.
struct DecadeAxis {
  int first = 0;
  int last = 1;
  double start = 0;
  double end = 0;

  std::string place(double value) const {
    return fmt::format("{:.1f}", start + (end - start) * (std::log10(value) - first) / (last - first));
  }
  double lowest() const { return std::pow(10.0, first); }
  double highest() const { return std::pow(10.0, last); }

  std::vector<PageView> ticks() const {
    std::vector<PageView> views;
    const int step = (last - first) / 7 + 1;
    for (int power = first; power <= last; power += step) {
      const double value = std::pow(10.0, power);
      views.push_back(
          {{{"at", place(value)}, {"tick", power < 0 ? fmt::format("{:g}", value) : compact_number(value)}}});
    }
    return views;
  }
};

DecadeAxis axis_over(double least, double most, double start, double end) {
  return {static_cast<int>(std::floor(std::log10(least))), static_cast<int>(std::ceil(std::log10(most))),
          start, end};
}

// In operations for each byte, and GFLOP/s.
struct RooflinePoint {
  double intensity;
  double rate;
};

// A kernel with hardly any floating point is drawn at `least_intensity`, where its height shows its
// bandwidth.
RooflinePoint point_of(const KernelEstimate& kernel, double least_intensity) {
  const double intensity = std::max(kernel.flops / kernel.bytes, least_intensity);
  return {intensity, intensity * kernel.bytes / kernel.ms / 1e6};
}

// Nothing unless a kernel moves data. The roof is that of the longest.
std::optional<PageView> roofline_figure(const std::vector<KernelEstimate>& kernels) {
  std::vector<const KernelEstimate*> drawn;
  for (const KernelEstimate& kernel : kernels) {
    if (std::min({kernel.bytes, kernel.ms, kernel.peak_flops_per_s, kernel.peak_bytes_per_s}) > 0)
      drawn.push_back(&kernel);
  }
  if (drawn.empty()) return std::nullopt;
  const KernelEstimate& longest = *std::ranges::max(drawn, {}, &KernelEstimate::ms);
  const double peak = longest.peak_flops_per_s / 1e9;
  const double bandwidth = longest.peak_bytes_per_s / 1e9;
  const double ridge = peak / bandwidth;
  constexpr double left_edge = 0.016;
  double least_intensity = ridge / 10;
  double most_intensity = ridge * 3;
  double least_rate = peak;
  double most_rate = peak * 1.5;
  for (const KernelEstimate* kernel : drawn) {
    const RooflinePoint point = point_of(*kernel, left_edge);
    least_intensity = std::min(least_intensity, point.intensity / 1.5);
    most_intensity = std::max(most_intensity, point.intensity * 1.5);
    least_rate = std::min(least_rate, point.rate / 1.5);
    most_rate = std::max(most_rate, point.rate);
  }
  const DecadeAxis x = axis_over(least_intensity, most_intensity, 52, 388);
  const DecadeAxis y = axis_over(std::min(least_rate, x.lowest() * bandwidth), most_rate, 204, 10);
  PageView figure{
      {{"roof", fmt::format("{},{} {},{} {},{}", x.place(x.lowest()), y.place(x.lowest() * bandwidth),
                            x.place(ridge), y.place(peak), x.place(x.highest()), y.place(peak))},
       {"peak", rough_number(peak / 1000)},
       {"bandwidth", rough_number(bandwidth)}},
      {{"x_ticks", x.ticks()}, {"y_ticks", y.ticks()}}};
  for (const KernelEstimate* kernel : drawn) {
    const RooflinePoint point = point_of(*kernel, left_edge);
    if (point.intensity == left_edge) figure.texts["has_mover"] = flag(true);
    figure.add("dots", {{"x", x.place(point.intensity)},
                        {"y", y.place(point.rate)},
                        {"label", std::to_string(kernel - kernels.data() + 1)},
                        {"kernel", kernel->name},
                        {"traffic", rough_number(kernel->bytes / kernel->ms / 1e6)},
                        {"rate", rough_number(kernel->flops / kernel->ms / 1e6)}});
  }
  return figure;
}

PageView kernel_view(const KernelEstimate& kernel, const CaseEstimate& estimate,
                     const SourceListing& listing) {
  constexpr std::size_t most_lines = 5;
  const double bandwidth = kernel.ms > 0 ? 1e3 * kernel.bytes / kernel.ms : 0;
  PageView view{
      {{"label", std::to_string(&kernel - estimate.own.kernels.data() + 1)},
       {"kernel", kernel.name},
       {"time", estimated_time_text(kernel.ms)},
       {"launches", kernel.launches == 1 ? "1 launch" : fmt::format("{} launches", kernel.launches)},
       {"bound", kernel.bound},
       {"limit", kernel.limit},
       {"occupancy", fmt::format("{:.0f}", 100 * kernel.occupancy)},
       {"bandwidth_share",
        kernel.peak_bytes_per_s > 0 ? rough_number(100 * bandwidth / kernel.peak_bytes_per_s) : ""}}};
  for (std::size_t index = 0; index < std::min(kernel.lines.size(), most_lines); ++index) {
    const LineEstimate& line = kernel.lines[index];
    if (line.ms < kernel.ms / 100) break;
    view.add("dear_lines", listing.link_to_source(line.file, line.line))
        .texts.insert({{"time", estimated_time_text(line.ms)},
                       {"limit", line.limit},
                       {"share", percent(line.ms, kernel.ms)}});
  }
  for (const SpeedAdvice& advice : kernel.advice) {
    view.add("changes", listing.link_to_source(advice.file, advice.line))
        .texts.emplace("advice", advice_text(advice, estimate.own.ms, estimate.reference_ms));
  }
  return view;
}

}  // namespace

PageView estimate_figure(const CaseEstimate& estimate, const SourceListing& listing) {
  const Estimate& own = estimate.own;
  PageView figure{{{"case", estimate.case_name},
                   {"card", card_text(own)},
                   {"summary", estimate_summary(estimate)},
                   {"copy_time", own.copy_ms > 0 ? estimated_time_text(own.copy_ms) : ""}}};
  for (const std::string& doubt : doubt_texts(own)) figure.add("doubts", {{"doubt", doubt}});
  for (const KernelEstimate& kernel : own.kernels)
    figure.lists["kernels"].push_back(kernel_view(kernel, estimate, listing));
  if (std::optional<PageView> roofline = roofline_figure(own.kernels))
    figure.lists["roofline"] = {std::move(*roofline)};
  return figure;
}

}  // namespace warpgrade
