// Whole files, temporary folders and locks.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "system/descriptor.hpp"

namespace warpgrade {

namespace fs = std::filesystem;

// Everything up to the end of the file.
std::string read_all(int descriptor);
// Throws InputError if the file cannot be read.
std::string read_file(const fs::path& path);
std::optional<std::string> read_file_if_present(const fs::path& path);

// Creates the parent folders too.
void write_file(const fs::path& path, std::string_view content);
// Like write_file, but a reader sees the old file or the whole new one, never a part.
void publish_file(const fs::path& path, std::string_view content);

// Makes an empty file, unless there is one. It is for its owner, and for its group only if the umask lets the
// group write. A failure shows when the file is used.
void create_private_file(const fs::path& path);

bool is_within(const fs::path& path, const fs::path& folder);

// The first executable of that name on PATH.
std::optional<fs::path> find_on_path(std::string_view name);
// Empty if the variable is not set.
std::string environment_value(const char* name);

// TMPDIR, or else /tmp. Throws GraderFault if it is no folder.
fs::path temporary_parent();

// A private folder that is removed with all it holds. If its process is killed, the next process of the same
// user and machine that makes one there removes it.
class TempFolder {
 public:
  explicit TempFolder(const fs::path& parent = temporary_parent());
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  Descriptor in_use_;
};

// Holds an exclusive lock on a file or device, among threads and processes alike.
class FileLock {
 public:
  enum class IfTaken : std::uint8_t { wait, give_up };

  explicit FileLock(const fs::path& path, IfTaken if_taken = IfTaken::wait);

  // Whether it is held.
  explicit operator bool() const { return static_cast<bool>(file_); }

 private:
  Descriptor file_;
};

}  // namespace warpgrade
