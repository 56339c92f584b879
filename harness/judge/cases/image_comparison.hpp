// Makes thumbnails of a wrong image for the student's page: expected, actual, and where they differ.
#pragma once

#include <string_view>
#include <vector>

#include "evidence/evidence.hpp"

namespace warpgrade {

// Two images of uchar4 pixels (red, green, blue, alpha), row after row.
struct ImagePair {
  std::string_view expected;
  std::string_view actual;
  std::size_t width = 0;
  std::size_t height = 0;
};

// `wrong` tells for each pixel whether it is beyond the task's tolerance. A large image is scaled down, in a
// way that keeps even a single wrong pixel visible.
ImageComparison compare_images(const ImagePair& images, const std::vector<bool>& wrong);

}  // namespace warpgrade
