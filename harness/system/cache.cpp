#include "system/cache.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <map>
#include <mutex>
#include <vector>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/locations.hpp"
#include "system/locks.hpp"

namespace warpgrade {
namespace {

struct CacheEntry {
  std::vector<fs::path> paths;
  std::uint64_t bytes = 0;
  std::pair<std::time_t, long> last_use;  // seconds and nanoseconds

  void count(const fs::path& path) {
    struct stat status {};
    if (lstat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return;
    bytes += status.st_size;
    for (const timespec& time : {status.st_atim, status.st_mtim})
      last_use = std::max(last_use, {time.tv_sec, time.tv_nsec});
  }
};

std::vector<CacheEntry> entries_in(const fs::path& root) {
  std::map<fs::path, CacheEntry> by_stem;
  for (const fs::directory_entry& section : fs::directory_iterator(root)) {
    if (!section.is_directory()) continue;
    for (const fs::directory_entry& file : fs::directory_iterator(section)) {
      const std::string name = file.path().filename();
      CacheEntry& entry = by_stem[section.path() / name.substr(0, name.find('.'))];
      entry.paths.push_back(file);
      entry.count(file);
      if (!fs::is_directory(file.symlink_status())) continue;
      for (const fs::directory_entry& inner : fs::recursive_directory_iterator(file)) entry.count(inner);
    }
  }
  std::vector<CacheEntry> entries;
  entries.reserve(by_stem.size());
  for (auto& [stem, entry] : by_stem) entries.push_back(std::move(entry));
  return entries;
}

// A process holds this lock, shared, from its first use of the cache to its end, and trimming needs it alone.
// So no module or answer disappears under a grading that is still running.
struct CacheUse {
  std::mutex mutex;
  fs::path root;
  SharedLock lock;
};

CacheUse& cache_use() {
  static CacheUse use;
  return use;
}

void begin_use(const fs::path& root) {
  CacheUse& use = cache_use();
  const std::scoped_lock guard(use.mutex);
  if (use.root == root) return;
  use.root = root;
  use.lock = SharedLock(root / "in-use");
}

// Measuring a large cache takes longer than a cached `check`, so it is skipped while the cache plainly fits.
bool recently_had_room(const fs::path& size_file, std::uint64_t most_bytes) {
  constexpr std::uint64_t room = 500'000'000;
  const std::optional<std::string> size = read_file_if_present(size_file);
  return size && std::strtoull(size->c_str(), nullptr, 10) + room < most_bytes &&
         fs::file_time_type::clock::now() - fs::last_write_time(size_file) < std::chrono::minutes(10);
}

}  // namespace

fs::path cache_folder(std::string_view section) {
  fs::path root = environment_value("XDG_CACHE_HOME");
  if (!root.is_absolute()) root = fs::path(environment_value("HOME")) / ".cache";
  if (!root.is_absolute()) throw GraderFault("there is no place for the cache: set XDG_CACHE_HOME or HOME");
  root /= "warpgrade";
  std::error_code error;
  // The cache holds expected outputs and the reference's code.
  if (fs::create_directories(root, error)) fs::permissions(root, fs::perms::owner_all, error);
  // A build's module and record must come from one compile, and without locks only one machine can see to
  // that.
  const fs::path folder =
      root / (supports_locks(root) ? std::string(section) : fmt::format("{}@{}", section, host_name()));
  if (!error) fs::create_directories(folder, error);
  if (error) {
    throw GraderFault(
        fmt::format("cannot create the cache in {}: {}; set XDG_CACHE_HOME to a writable folder",
                    root.string(), error.message()));
  }
  begin_use(root);
  return fs::canonical(folder);
}

std::uint64_t trim_cache(const fs::path& root, std::uint64_t most_bytes) {
  std::vector<CacheEntry> entries = entries_in(root);
  std::uint64_t bytes = 0;
  for (const CacheEntry& entry : entries) bytes += entry.bytes;
  std::ranges::sort(entries, {}, &CacheEntry::last_use);
  for (const CacheEntry& entry : entries) {
    if (bytes <= most_bytes) break;
    for (const fs::path& path : entry.paths) fs::remove_all(path);
    bytes -= entry.bytes;
  }
  return bytes;
}

void release_cache(std::uint64_t most_bytes) {
  CacheUse& use = cache_use();
  const std::scoped_lock guard(use.mutex);
  const fs::path root = std::exchange(use.root, {});
  const SharedLock lock = std::move(use.lock);
  if (root.empty() || most_bytes == 0) return;
  try {
    if (recently_had_room(root / "size", most_bytes)) return;
    if (!lock.try_to_hold_alone()) return;
    publish_file(root / "size", fmt::to_string(trim_cache(root, most_bytes)));
  } catch (const std::runtime_error&) {
    // The next command tries again.
  }
}

}  // namespace warpgrade
