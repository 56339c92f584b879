#include "simulator/machine/vectors.hpp"

#include "system/files.hpp"

namespace warpgrade::sim {
namespace {

Vectors widest_of_processor() {
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq"))
    return Vectors::avx512;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))
    return Vectors::avx2;
#endif
  return Vectors::portable;
}

Vectors widest_allowed() {
  const std::string setting = environment_value("WARPGRADE_SIMD");
  if (setting == "off") return Vectors::portable;
  return setting == "avx2" ? Vectors::avx2 : Vectors::avx512;
}

}  // namespace

Vectors vectors_in_use = std::min(widest_of_processor(), widest_allowed());

}  // namespace warpgrade::sim
