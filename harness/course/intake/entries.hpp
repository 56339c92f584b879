// Lists what a folder or an archive holds, without following links and without unpacking anything to disk.
#pragma once

#include <string>
#include <vector>

#include "system/files.hpp"

namespace warpgrade {

inline constexpr std::size_t most_source_bytes = 4 << 20;
inline constexpr std::size_t most_inner_archive_bytes = 64 << 20;

// What may still be unpacked.
struct Allowance {
  std::size_t entries = 0;
  std::size_t bytes = 0;  // of sources and archives
  std::string_view in_words;
};
inline constexpr Allowance download_allowance{200'000, 1 << 30, "200,000 files or 1 GB of sources"};
inline constexpr Allowance submission_allowance{20'000, 128 << 20, "20,000 files or 128 MB of sources"};

// Gradescope's, which tells who handed in what.
inline constexpr std::string_view metadata_name = "submission_metadata.yml";

struct Entry {
  std::string path;     // relative, and safe to write
  std::string content;  // only of sources, notebooks, archives, metadata and what the task asks for
  std::string problem;  // why it cannot be used
  bool is_folder = false;
  bool is_clutter = false;  // left behind by an editor, a build or an operating system
};

using FileNameList = std::vector<std::string>;

// Of a folder or an archive. Files with a name in `submit` are read whatever their kind. Throws InputError if
// it cannot be read at all.
std::vector<Entry> read_entries(const fs::path& path, const FileNameList& submit = {});
// The same for an archive in memory, which uses up some of the allowance.
std::vector<Entry> read_archive_entries(std::string_view bytes, Allowance& allowance,
                                        const FileNameList& submit = {});
// Throws InputError if it is too large or cannot be read.
std::string read_source(const fs::path& path);

bool is_source_name(std::string_view name);
bool is_source_or_notebook(std::string_view name);
// Whether such a file can be a submission by itself: a file that is compiled, or a notebook.
bool is_program_name(std::string_view name);
// Whether the file has one of these names, or had before it was uploaded. Folders do not count.
bool is_named_in(const FileNameList& names, const std::string& path);
// Why no file can be written at this relative path; empty if one can.
std::string problem_with_path(const std::string& path);
// The name without its archive ending, or nothing if it has none.
std::optional<std::string> archive_stem(std::string_view name);

}  // namespace warpgrade
