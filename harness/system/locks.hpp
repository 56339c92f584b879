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

std::string host_name();

}  // namespace warpgrade
