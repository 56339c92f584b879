#include "system/errors.hpp"

#include <sys/resource.h>

namespace warpgrade {

GraderFault system_fault(const std::string& action) {
  const int cause = errno;
  const auto is_limited = [](auto resource) {
    rlimit limit{};
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  };
  std::string text = "cannot " + action + ": ";
  text += cause == ENOSPC ? "the disk is full; make room, then try again"
                          : std::generic_category().message(cause);
  // The simulator reserves hundreds of gigabytes of addresses, and a sparse file as large.
  if (cause == EFBIG && is_limited(RLIMIT_FSIZE)) text += "; warpgrade needs 'ulimit -f unlimited'";
  if (cause == ENOMEM && is_limited(RLIMIT_AS)) text += "; warpgrade needs 'ulimit -v unlimited'";
  errno = cause;
  return GraderFault{text};
}

}  // namespace warpgrade
