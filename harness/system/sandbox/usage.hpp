// What a sandbox uses of the machine at one moment.
#pragma once

#include <sys/types.h>

#include <vector>

#include "system/files.hpp"

namespace warpgrade {

// With less room than this, a program that keeps within its limits may fail for want of disk.
inline constexpr std::uint64_t least_disk_bytes = 32 << 20;

struct Usage {
  std::uint64_t memory_bytes = 0;
  std::uint64_t tasks = 0;
  double busiest_seconds = 0;  // the most processor time of any one process
  double total_seconds = 0;
  bool asleep = true;  // no process runs, or waits for a processor or a disk
};

// The filter forbids leaving the process group, so the group is the whole sandbox.
std::vector<pid_t> members_of_group(pid_t group);
// Leaves out those that are in the group no more.
Usage usage_of_members(const std::vector<pid_t>& members, pid_t group);

// What an open file really holds, which for a sparse one is less than its size.
std::uint64_t file_usage(int descriptor);

// Stops counting once it is past `limit`. A folder that cannot be measured is past it.
std::uint64_t disk_usage(const fs::path& folder, std::uint64_t limit);

// What can still be written to the file system that holds the folder.
std::uint64_t free_disk_bytes(const fs::path& folder);

}  // namespace warpgrade
