// Sums up a class's scores and times for the staff pages, as headline figures and histograms.
#pragma once

#include "output/pages/view.hpp"

namespace warpgrade {

// 0 for no values.
double mean_of(const std::vector<double>& values);

// Adds a figure to the row at the top of a staff page.
void add_headline(PageView& page, const std::string& label, const std::string& figure);

// Adds the mean and the median as headline figures, and `distribution`, a histogram by tenths of the maximum.
void add_score_distribution(PageView& page, std::vector<double> scores, double max);

struct HistogramBin {
  double limit = 0;  // the largest value in it
  std::string label;
};

// A list of one histogram, or of none if there are no values. The bins ascend, and the last one also takes
// the values above its limit.
std::vector<PageView> histogram_of(const std::vector<double>& values, const std::vector<HistogramBin>& bins);

}  // namespace warpgrade
