// NVIDIA's libraries that the simulator stands in for. As with the runtime, a module leaves their functions
// undefined, and each back end supplies its own.
#pragma once

#include <array>
#include <string_view>

namespace warpgrade {

inline constexpr std::array<std::string_view, 3> simulated_libraries = {"cublas", "curand", "cufft"};

// The simulator takes its random numbers from this file of the toolkit.
inline constexpr const char* random_library_file = "libcurand.so.10";

// In the GPU driver's environment: those of the libraries that the module calls, separated by spaces.
inline constexpr const char* libraries_variable = "WARPGRADE_LIBRARIES";

bool is_simulated_library(std::string_view name);
bool is_simulated_function(std::string_view symbol);

}  // namespace warpgrade
