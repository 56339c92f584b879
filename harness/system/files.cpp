#include "system/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>
#include <set>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/locks.hpp"

namespace warpgrade {
namespace {

// A sandboxed program may leave folders that even their owner cannot enter.
void unlock_folders(const fs::path& folder) {
  std::error_code error;
  fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add, error);
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (fs::is_directory(entry->symlink_status(error))) unlock_folders(entry->path());
  }
}

void remove_folder(const fs::path& folder) {
  std::error_code error;
  fs::remove_all(folder, error);
  if (!error) return;
  unlock_folders(folder);
  fs::remove_all(folder, error);
}

// A lock on a network folder is not seen from other machines, so each has names of its own.
std::string temporary_prefix() {
  return fmt::format("warpgrade-temp-{:08x}-", std::hash<std::string>()(host_name()) & 0xFFFFFFFF);
}

Descriptor open_folder(const fs::path& folder) {
  return Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

void remove_if_abandoned(const fs::path& folder) {
  // Its maker locks it a moment after making it.
  constexpr std::time_t least_age_seconds = 60;
  const Descriptor opened = open_folder(folder);
  struct stat status {};
  if (opened && fstat(opened.get(), &status) == 0 && status.st_uid == geteuid() &&
      std::time(nullptr) - status.st_mtime > least_age_seconds && flock(opened.get(), LOCK_EX | LOCK_NB) == 0)
    remove_folder(folder);
}

void sweep_once(const fs::path& parent, const std::string& prefix) {
  static std::mutex mutex;
  static std::set<fs::path> swept;
  if (const std::scoped_lock lock(mutex); !swept.insert(parent).second) return;
  std::error_code error;
  for (fs::directory_iterator entry(parent, error), end; !error && entry != end; entry.increment(error)) {
    if (entry->path().filename().string().starts_with(prefix)) remove_if_abandoned(entry->path());
  }
}

}  // namespace

std::string read_all(int descriptor) {
  std::string content;
  std::array<char, 65536> block;
  while (true) {
    const ssize_t count = read(descriptor, block.data(), block.size());
    if (count == 0) return content;
    if (count > 0) {
      content.append(block.data(), count);
    } else if (errno != EINTR) {
      throw system_fault("read a file");
    }
  }
}

std::string read_file(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file) throw InputError(system_fault("read " + path.string()).what());
  if (!fs::is_regular_file(path)) throw InputError(fmt::format("cannot read {}: not a file", path.string()));
  return read_all(file.get());
}

std::optional<std::string> read_file_if_present(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file) return std::nullopt;
  try {
    return read_all(file.get());
  } catch (const GraderFault&) {
    return std::nullopt;
  }
}

void write_file(const fs::path& path, std::string_view content) {
  std::error_code reported_by_open;
  fs::create_directories(path.parent_path(), reported_by_open);
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file || !write_exactly(file.get(), content.data(), content.size())) {
    throw system_fault("write " + path.string());
  }
}

void publish_file(const fs::path& path, std::string_view content) {
  const fs::path draft = fmt::format("{}.{}.part", path.string(), gettid());
  try {
    write_file(draft, content);
    if (rename(draft.c_str(), path.c_str()) != 0) throw system_fault("write " + path.string());
  } catch (const GraderFault&) {
    const int cause = errno;
    unlink(draft.c_str());
    errno = cause;
    throw system_fault("write " + path.string());
  }
}

void create_private_file(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0660));
  struct stat status {};
  if (file && fstat(file.get(), &status) == 0 && (status.st_mode & S_IWGRP) == 0) fchmod(file.get(), 0600);
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

std::string environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

fs::path temporary_parent() {
  const std::string chosen = environment_value("TMPDIR");
  fs::path folder = chosen.empty() ? "/tmp" : chosen;
  std::error_code error;
  if (fs::is_directory(folder, error)) return folder;
  throw GraderFault(
      fmt::format("there is no folder {} for temporary files; set TMPDIR to one", folder.string()));
}

TempFolder::TempFolder(const fs::path& parent) {
  static const std::string prefix = temporary_prefix();
  sweep_once(parent, prefix);
  std::string name = (parent / (prefix + "XXXXXX")).string();
  if (mkdtemp(name.data()) == nullptr) throw system_fault("create a folder in " + parent.string());
  path_ = fs::canonical(name);
  in_use_ = open_folder(path_);
  // Where locks do not work, no sweep gets one either.
  flock(in_use_.get(), LOCK_SH);
}

TempFolder::~TempFolder() {
  remove_folder(path_);
}

FileLock::FileLock(const fs::path& path, IfTaken if_taken)
    : file_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (!file_) file_ = Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));  // another user may have made it
  if (!file_) throw system_fault("open " + path.string());
  while (file_ && flock(file_.get(), LOCK_EX | (if_taken == IfTaken::wait ? 0 : LOCK_NB)) != 0) {
    if (means_no_locks(errno) && path.parent_path() != "/tmp") {
      *this = FileLock(local_lock_for(path), if_taken);
      return;
    }
    if (errno != EINTR && errno != EWOULDBLOCK) throw system_fault("lock " + path.string());
    if (errno == EWOULDBLOCK) file_.close();
  }
}

}  // namespace warpgrade
