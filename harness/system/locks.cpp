#include "system/locks.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "system/text/digest.hpp"

namespace warpgrade {

bool means_no_locks(int error) {
  return error == ENOSYS || error == ENOLCK || error == EOPNOTSUPP;
}

bool supports_locks(const fs::path& folder) {
  const Descriptor opened(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
  return !opened || flock(opened.get(), LOCK_SH | LOCK_NB) == 0 || !means_no_locks(errno);
}

// Not in TMPDIR, which differs between a machine's users and jobs.
fs::path local_lock_for(const fs::path& path) {
  return "/tmp/warpgrade-" + Digest("local lock 1").add("path", fs::canonical(path).string()).hex() + ".lock";
}

SharedLock::SharedLock(const fs::path& path) : file_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)) {
  while (file_ && flock(file_.get(), LOCK_SH) != 0) {
    if (errno == EINTR) continue;
    if (means_no_locks(errno) && path.parent_path() != "/tmp") *this = SharedLock(local_lock_for(path));
    return;
  }
}

bool SharedLock::try_to_hold_alone() const {
  return flock(file_.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

std::string host_name() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return host.data();
}

}  // namespace warpgrade
