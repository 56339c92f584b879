// A plan of cuFFT: which transforms it makes, where their data lie, and how they are computed.
#pragma once

#include "simulator/libraries/library_work.hpp"

namespace warpgrade::sim {

struct FftPlan {
  // cuFFT's advanced layout, in elements of the input's or the output's own type.
  struct Layout {
    std::array<std::int64_t, 2> embedding = {1, 1};  // of the two fastest axes
    std::int64_t stride = 1;
    std::int64_t distance = 0;  // from one of the batch to the next
  };

  std::array<std::int64_t, 3> sizes = {1, 1, 1};  // the fastest first, which is the reverse of cuFFT's order
  std::size_t rank = 1;
  std::int64_t batch = 1;
  ElementType input;
  ElementType output;
  std::optional<std::array<Layout, 2>>
      layouts;  // of the input and the output, unless they are the basic ones
};

void run_fft(LibraryWork& work, const FftPlan& plan, Word input, Word output, bool inverse);

}  // namespace warpgrade::sim
