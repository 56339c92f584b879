// How far a number may be from the expected one.
#pragma once

#include <cmath>

#include <fmt/format.h>

#include "task/task.hpp"

namespace warpgrade {

struct Bounds {
  double absolute = 0;
  double relative = 0;

  double at(double expected) const { return absolute + relative * std::abs(expected); }

  template <typename T>
  bool accept(T expected, T actual) const {
    if (expected == actual) return true;
    if constexpr (std::is_floating_point_v<T>) {
      if (!std::isfinite(expected) || !std::isfinite(actual))
        return std::isnan(expected) && std::isnan(actual);
    }
    return std::abs(static_cast<long double>(expected) - static_cast<long double>(actual)) <=
           at(static_cast<double>(expected));
  }

  std::string text(double expected) const {
    return at(expected) > 0 ? fmt::format(" (within {:.2g})", at(expected)) : "";
  }
};

inline Bounds bounds_of(const Tolerance& tolerance, const Case& test_case) {
  if (test_case.tolerance) return {test_case.tolerance->evaluate(test_case.sizes)};
  return {tolerance.absolute.evaluate(test_case.sizes), tolerance.relative.evaluate(test_case.sizes)};
}

}  // namespace warpgrade
