#include "simulator/machine/vectors.hpp"

#include "system/files.hpp"

namespace warpgrade::sim {
namespace {

bool processor_has_wide_vectors() {
#if defined(__x86_64__)
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
#else
  return false;
#endif
}

}  // namespace

bool uses_wide_vectors = processor_has_wide_vectors() && environment_value("WARPGRADE_SIMD") != "off";

}  // namespace warpgrade::sim
