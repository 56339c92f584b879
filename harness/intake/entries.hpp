// Lists what a folder or an archive holds, without following links and without unpacking anything to disk.
#pragma once

#include <string>
#include <vector>

#include "os/files.hpp"

namespace warpgrade {

inline constexpr std::size_t most_source_bytes = 4 << 20;
inline constexpr std::size_t most_inner_archive_bytes = 64 << 20;

struct Entry {
  std::string path;     // relative, and safe to write
  std::string content;  // of sources and archives only
  std::string problem;  // why it cannot be used
  bool is_folder = false;
};

// Of a folder or an archive. What editors and operating systems leave behind is left out. Throws InputError
// if it cannot be read at all.
std::vector<Entry> read_entries(const fs::path& path);
// The same for an archive in memory.
std::vector<Entry> read_archive_entries(std::string_view bytes);

bool is_source_name(std::string_view name);
// The name without its archive ending, or nothing if it has none.
std::optional<std::string> archive_stem(std::string_view name);

}  // namespace warpgrade
