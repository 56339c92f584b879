#include "task/entry_shape.hpp"

#include <cmath>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/digest.hpp"

namespace warpgrade {

std::array<unsigned, launch_words> evaluate_launch(const LaunchSpec& launch, const Case& test_case) {
  constexpr std::array<double, 3> largest_grid = {0x1p31 - 1, 65535, 65535};
  constexpr std::array<double, 3> largest_block = {1024, 1024, 64};
  constexpr double most_shared_bytes = 227 * 1024;
  const auto evaluate = [&](const char* what, const Formula& formula, double least, double most) {
    const double value = formula.evaluate(test_case.sizes);
    if (value >= least && value <= most && value == std::floor(value)) return static_cast<unsigned>(value);
    throw InputError(
        fmt::format("in case '{}', the launch's {} '{}' is {}; it must be a whole number from {} to {}{}",
                    test_case.name, what, formula.text(), value, least, most,
                    value == std::floor(value) ? "" : ", so round it with ceil()"));
  };
  std::array<unsigned, launch_words> words{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    words.at(axis) = evaluate("grid", launch.grid.at(axis), 0, largest_grid.at(axis));
    words.at(3 + axis) = evaluate("block", launch.block.at(axis), 1, largest_block.at(axis));
  }
  words[6] = evaluate("shared", launch.shared_bytes, 0, most_shared_bytes);
  if (const unsigned threads = words[3] * words[4] * words[5]; threads > largest_block[0]) {
    throw InputError(fmt::format("in case '{}', the launch's block has {} threads, and CUDA allows {}",
                                 test_case.name, threads, largest_block[0]));
  }
  return words;
}

void add_shape(Digest& /*digest*/, const FunctionShape& /*shape*/) {}

void add_shape(Digest& digest, const KernelShape& shape) {
  for (const Formula& extent : shape.launch.grid) digest.add("grid", extent.text());
  for (const Formula& extent : shape.launch.block) digest.add("block", extent.text());
  digest.add("shared", shape.launch.shared_bytes.text());
}

}  // namespace warpgrade
