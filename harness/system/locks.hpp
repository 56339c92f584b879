// Copes with file systems that have no locks, such as Lustre mounted without the flock option.
#pragma once

#include "system/files.hpp"

namespace warpgrade {

// Whether this errno from flock() means that the file system has no locks.
bool means_no_locks(int error);
// True if the folder cannot be opened, so that its real problem shows where it is used.
bool supports_locks(const fs::path& folder);

// A file on this machine to lock in place of `path`. It excludes this machine's processes only.
fs::path local_lock_for(const fs::path& path);

// A lock that all users of something share, so that one of them can tell when it is the only one. Without a
// lock file that it can open, it excludes nobody.
class SharedLock {
 public:
  SharedLock() = default;
  explicit SharedLock(const fs::path& path);

  // Does not wait. If it fails, the shared lock may be lost too.
  bool try_to_hold_alone() const;

 private:
  Descriptor file_;
};

std::string host_name();

}  // namespace warpgrade
