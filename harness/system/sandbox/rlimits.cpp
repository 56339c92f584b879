#include "system/sandbox/rlimits.hpp"

#include <sys/resource.h>

#include <algorithm>

#include <fmt/format.h>

#include "system/errors.hpp"

namespace warpgrade {
namespace {

using Resource = decltype(RLIMIT_CPU);

constexpr rlim_t stack_bytes = 8 << 20;

rlim_t ceiling_of(Resource resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_max : RLIM_INFINITY;
}

void set_limit(Resource resource, rlim_t soft, rlim_t hard) {
  const rlim_t ceiling = ceiling_of(resource);
  const rlimit limit{std::min(soft, ceiling), std::min(hard, ceiling)};
  setrlimit(resource, &limit);
}

}  // namespace

void apply_rlimits(const SandboxLimits& limits) {
  // The supervisor acts well before the hard limit, whose kill counts as an interruption.
  set_limit(RLIMIT_CPU, limits.cpu_seconds, limits.cpu_seconds + 60ULL);
  set_limit(RLIMIT_FSIZE, limits.disk_bytes, limits.disk_bytes);
// The supervisor enforces the memory limit. This stops what could allocate faster than it looks.
#if defined(WARPGRADE_SANITIZED)
  const rlim_t most_data = RLIM_INFINITY;  // the address sanitizer reserves terabytes
#else
  const rlim_t most_data = 4 * limits.memory_bytes + limits.reserved_bytes + (1ULL << 30);
#endif
  set_limit(RLIMIT_DATA, most_data, most_data);
  set_limit(RLIMIT_AS, RLIM_INFINITY, RLIM_INFINITY);
  set_limit(RLIMIT_CORE, 0, 0);
  // Clusters often have no limit here, and a large local array must fare the same everywhere.
  set_limit(RLIMIT_STACK, stack_bytes, RLIM_INFINITY);
}

void require_full_limits(const SandboxLimits& limits) {
  const auto require = [](Resource resource, rlim_t due, char flag) {
    if (ceiling_of(resource) >= due) return;
    throw GraderFault(fmt::format("'ulimit -{}' allows {} KB here, and a job may need {} KB; lift that limit",
                                  flag, ceiling_of(resource) >> 10, due >> 10));
  };
  require(RLIMIT_FSIZE, limits.disk_bytes, 'f');
  require(RLIMIT_DATA, limits.memory_bytes, 'd');
  require(RLIMIT_AS, limits.memory_bytes, 'v');
  require(RLIMIT_STACK, stack_bytes, 's');
}

}  // namespace warpgrade
