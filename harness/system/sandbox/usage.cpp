#include "system/sandbox/usage.hpp"

#include <dirent.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <memory>
#include <vector>

#include "system/mapping.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

constexpr std::uint64_t block_bytes = 4096;

struct TaskStatus {
  char state = 'Z';
  double seconds = 0;
  std::uint64_t threads = 0;
  std::uint64_t resident_pages = 0;
};

// Of a process or a thread, from its folder in /proc.
TaskStatus read_status(const fs::path& folder) {
  // Positions in the file, counted from the field after the command's name.
  constexpr std::size_t user_ticks_field = 11;
  constexpr std::size_t system_ticks_field = 12;
  constexpr std::size_t threads_field = 17;
  constexpr std::size_t resident_pages_field = 21;
  const std::string text = read_file_if_present(folder / "stat").value_or("");
  const std::vector<std::string> fields = split(trim(text.substr(text.rfind(')') + 1)), ' ');
  if (fields.size() <= resident_pages_field) return {};
  const double ticks = std::stod(fields[user_ticks_field]) + std::stod(fields[system_ticks_field]);
  return {fields[0][0], ticks / static_cast<double>(sysconf(_SC_CLK_TCK)), std::stoull(fields[threads_field]),
          std::stoull(fields[resident_pages_field])};
}

// A process whose first thread has ended shows no memory, but its other threads do.
std::uint64_t pages_of_threads(const fs::path& process) {
  std::error_code error;
  for (fs::directory_iterator entry(process / "task", error), end; !error && entry != end;
       entry.increment(error)) {
    if (const std::uint64_t pages = read_status(entry->path()).resident_pages) return pages;
  }
  return 0;
}

}  // namespace

std::vector<pid_t> members_of_group(pid_t group) {
  std::vector<pid_t> members;
  const std::unique_ptr<DIR, int (*)(DIR*)> processes(opendir("/proc"), closedir);
  while (const dirent* entry = processes ? readdir(processes.get()) : nullptr) {
    const auto id = static_cast<pid_t>(std::strtol(entry->d_name, nullptr, 10));
    if (id != 0 && getpgid(id) == group) members.push_back(id);
  }
  return members;
}

Usage usage_of_members(const std::vector<pid_t>& members, pid_t group) {
  Usage usage;
  for (const pid_t id : members) {
    if (getpgid(id) != group) continue;
    const fs::path process = "/proc/" + std::to_string(id);
    const TaskStatus status = read_status(process);
    usage.tasks += status.threads;
    usage.memory_bytes +=
        (status.resident_pages > 0 ? status.resident_pages : pages_of_threads(process)) * page_size();
    usage.busiest_seconds = std::max(usage.busiest_seconds, status.seconds);
    usage.total_seconds += status.seconds;
    usage.asleep &= status.state == 'S' || status.state == 'Z';
  }
  return usage;
}

std::uint64_t file_usage(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 ? status.st_blocks * 512 : 0;
}

std::uint64_t disk_usage(const fs::path& folder, std::uint64_t limit) {
  std::uint64_t used = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end && used <= limit;
       entry.increment(error)) {
    // Every entry counts as at least a block, which bounds their number too.
    struct stat status {};
    if (lstat(entry->path().c_str(), &status) == 0)
      used += std::max<std::uint64_t>(block_bytes, status.st_blocks * 512);
  }
  const bool hidden = error == std::errc::permission_denied || error == std::errc::filename_too_long ||
                      error == std::errc::too_many_files_open;
  return hidden ? limit + 1 : used;
}

std::uint64_t free_disk_bytes(const fs::path& folder) {
  struct statvfs status {};
  if (statvfs(folder.c_str(), &status) != 0 || status.f_blocks == 0)
    return std::numeric_limits<std::int64_t>::max();
  constexpr std::uint64_t fewest_files = 100;
  if (status.f_files > 0 && status.f_favail < fewest_files) return 0;
  return status.f_bavail * status.f_frsize;
}

}  // namespace warpgrade
