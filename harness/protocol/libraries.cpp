#include "protocol/libraries.hpp"

#include <algorithm>

namespace warpgrade {

bool is_simulated_library(std::string_view name) {
  return std::ranges::count(simulated_libraries, name) > 0;
}

bool is_simulated_function(std::string_view symbol) {
  static constexpr auto functions = std::to_array<std::string_view>({
#define LIBRARY_FUNCTION(name) #name,
#define WRITTEN_OUT LIBRARY_FUNCTION
#include "protocol/library_functions.inc"
#undef WRITTEN_OUT
#undef LIBRARY_FUNCTION
  });
  return std::ranges::count(functions, symbol) > 0;
}

}  // namespace warpgrade
