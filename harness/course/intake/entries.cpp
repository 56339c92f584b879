#include "course/intake/entries.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <functional>
#include <memory>

#include <fmt/format.h>

#include "course/intake/upload.hpp"
#include "evidence/notebook_cells.hpp"
#include "judge/compile/build.hpp"
#include "judge/compile/units.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/notebook.hpp"

namespace warpgrade {
namespace {

// CMake's probes each have a main, and what `nvcc --keep` leaves defines every kernel again.
bool is_build_product(const std::string& part) {
  return part == "CMakeFiles" || part == "_deps" || part.starts_with("cmake-build-") ||
         part == "__pycache__" || part == "site-packages" || part.starts_with("tmpxft_") ||
         contains(part, ".cudafe1.") || part.ends_with(".fatbin.c") || part.ends_with(".reg.c");
}

bool is_clutter(const std::string& path) {
  return std::ranges::any_of(split(path, '/'), [](const std::string& part) {
    return part.starts_with('.') || part == "__MACOSX" || part == "Thumbs.db" || part == "desktop.ini" ||
           part.ends_with('~') || (part.starts_with('#') && part.ends_with('#')) || is_build_product(part);
  });
}

// The most bytes to read of such a file, or 0 if its content is of no use.
std::size_t size_limit(const std::string& path, const FileNameList& submit) {
  if (archive_stem(path) || is_notebook_name(path) || path.ends_with(metadata_name))
    return most_inner_archive_bytes;
  // A platform may put the student's name before the file's.
  const auto ends_path = [&](const std::string& name) {
    return name_before_upload(path).ends_with(name_before_upload(fs::path(name).filename()));
  };
  return is_source_name(path) || is_named_in(submit, path) || std::ranges::any_of(submit, ends_path)
             ? most_source_bytes
             : 0;
}

// A class's notebooks with their pictures would not fit in memory together.
void drop_notebook_outputs(Entry& entry) {
  if (entry.is_folder || entry.is_clutter || !entry.problem.empty() || !is_notebook_name(entry.path)) return;
  try {
    entry.content = without_outputs(entry.content);
  } catch (const InputError& problem) {
    entry.content.clear();
    entry.problem = problem.what();
  }
}

std::string too_large(std::size_t limit) {
  return fmt::format("it is larger than {} MB", limit >> 20);
}

std::vector<Entry> read_folder_entries(const fs::path& folder, const FileNameList& submit) {
  std::vector<Entry> entries;
  std::error_code error;
  fs::recursive_directory_iterator next(folder, fs::directory_options::skip_permission_denied, error);
  for (; !error && next != fs::recursive_directory_iterator(); next.increment(error)) {
    Entry entry{.path = safe_source_name(decode_file_name(next->path().lexically_relative(folder).string()))};
    if (is_clutter(entry.path)) {
      entries.push_back({.path = entry.path, .is_clutter = true});
      next.disable_recursion_pending();
      continue;
    }
    if (entries.size() >= download_allowance.entries)
      throw InputError(
          fmt::format("{} holds more than {} files", folder.string(), download_allowance.entries));
    const std::size_t limit = size_limit(entry.path, submit);
    entry.is_folder = !next->is_symlink() && next->is_directory();
    try {
      if (const std::string problem = problem_with_path(entry.path); entry.is_folder && !problem.empty()) {
        next.disable_recursion_pending();
        throw InputError(problem);
      }
      if (next->is_symlink() || !(entry.is_folder || next->is_regular_file()))
        throw InputError("it is a link or a special file");
      if (entry.is_folder && access(next->path().c_str(), R_OK | X_OK) != 0)
        throw InputError("the folder cannot be read");
      if (!entry.is_folder && limit > 0 && next->file_size() > limit) throw InputError(too_large(limit));
      if (!entry.is_folder && limit > 0) entry.content = read_file(next->path());
    } catch (const InputError& problem) {
      entry.problem = problem.what();
    }
    drop_notebook_outputs(entry);
    entries.push_back(std::move(entry));
  }
  if (error) throw InputError(fmt::format("cannot read {}: {}", folder.string(), error.message()));
  return entries;
}

std::string last_problem(archive* reader) {
  const char* text = archive_error_string(reader);
  return text != nullptr ? text : "it is damaged";
}

void read_content(archive* reader, Entry& entry, std::size_t limit) {
  std::array<char, 65536> block;
  while (limit > 0 && entry.problem.empty()) {
    const la_ssize_t count = archive_read_data(reader, block.data(), block.size());
    if (count == 0) return;
    if (count < 0) entry.problem = last_problem(reader);
    if (count > 0) entry.content.append(block.data(), count);
    if (entry.content.size() > limit) entry.problem = too_large(limit);
  }
  entry.content.clear();
}

std::vector<Entry> read_archive(const std::function<int(archive*)>& open, Allowance& allowance,
                                const FileNameList& submit) {
  const std::unique_ptr<archive, int (*)(archive*)> reader(archive_read_new(), archive_read_free);
  // Named one by one: some other formats would start programs or read files.
  for (const auto support :
       {archive_read_support_format_zip, archive_read_support_format_tar, archive_read_support_format_7zip,
        archive_read_support_format_rar, archive_read_support_format_rar5, archive_read_support_filter_gzip,
        archive_read_support_filter_bzip2, archive_read_support_filter_xz}) {
    support(reader.get());
  }
  if (open(reader.get()) != ARCHIVE_OK) throw InputError(last_problem(reader.get()));
  std::vector<Entry> entries;

  archive_entry* header = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader.get(), &header)) != ARCHIVE_EOF;) {
    if (status < ARCHIVE_WARN) throw InputError(last_problem(reader.get()));
    const char* name = archive_entry_pathname(header);
    Entry entry{.path = safe_source_name(name != nullptr ? decode_file_name(name) : "(unreadable name)"),
                .is_folder = archive_entry_filetype(header) == AE_IFDIR};
    if (entry.path.empty()) continue;
    entry.is_clutter = is_clutter(entry.path);
    if (name == nullptr) entry.problem = "the archive gives it a name that cannot be read";
    if (!entry.is_folder &&
        (archive_entry_filetype(header) != AE_IFREG || archive_entry_hardlink(header) != nullptr)) {
      entry.problem = "it is a link or a special file";
    }
    const std::size_t limit = size_limit(entry.path, submit);
    if (!entry.is_folder && !entry.is_clutter) read_content(reader.get(), entry, limit);
    // A source that is too large has been unpacked up to the limit.
    std::size_t bytes = entry.problem.empty() ? entry.content.size() : limit;
    drop_notebook_outputs(entry);
    // Outputs take no memory now, but they took time.
    constexpr std::size_t discount_on_outputs = 8;
    if (is_notebook_name(entry.path)) bytes = std::max(entry.content.size(), bytes / discount_on_outputs);
    if (allowance.entries == 0 || bytes > allowance.bytes)
      throw InputError(fmt::format("it holds more than {}", allowance.in_words));
    --allowance.entries;
    allowance.bytes -= bytes;
    entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace

bool is_source_name(std::string_view name) {
  return is_compiled_file(name) || is_header_file(name);
}

bool is_source_or_notebook(std::string_view name) {
  return is_source_name(name) || is_notebook_name(name);
}

bool is_program_name(std::string_view name) {
  return is_compiled_file(name) || is_notebook_name(name);
}

bool is_named_in(const FileNameList& names, const std::string& path) {
  const std::string own = lower_case(path.substr(path.rfind('/') + 1));
  return std::ranges::any_of(names, [&](const std::string& name) {
    const std::string wanted = lower_case(name.substr(name.rfind('/') + 1));
    return own == wanted || own == wanted + ".txt" || name_before_upload(own) == wanted;
  });
}

std::string problem_with_path(const std::string& path) {
  constexpr std::ptrdiff_t most_folders = 40;
  constexpr std::size_t most_bytes = 1500;
  if (std::ranges::count(path, '/') > most_folders)
    return fmt::format("it lies more than {} folders deep", most_folders);
  return path.size() > most_bytes ? fmt::format("its path is longer than {} bytes", most_bytes) : "";
}

std::optional<std::string> archive_stem(std::string_view name) {
  const std::string lower = lower_case(name);
  for (const std::string_view ending :
       {".zip", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".tar", ".7z", ".rar"}) {
    if (lower.ends_with(ending)) return std::string(name.substr(0, name.size() - ending.size()));
  }
  return std::nullopt;
}

std::vector<Entry> read_archive_entries(std::string_view bytes, Allowance& allowance,
                                        const FileNameList& submit) {
  return read_archive(
      [&](archive* reader) { return archive_read_open_memory(reader, bytes.data(), bytes.size()); },
      allowance, submit);
}

std::string read_source(const fs::path& path) {
  std::error_code error;
  const std::size_t limit = is_notebook_name(path.string()) ? most_inner_archive_bytes : most_source_bytes;
  if (const auto size = fs::file_size(path, error); !error && size > limit)
    throw InputError(fmt::format("{} is larger than {} MB", path.string(), limit >> 20));
  return read_file(path);
}

std::vector<Entry> read_entries(const fs::path& path, const FileNameList& submit) {
  if (!fs::exists(path)) throw InputError(fmt::format("there is no folder or archive {}", path.string()));
  if (fs::is_directory(path)) return read_folder_entries(path, submit);
  try {
    Allowance allowance = download_allowance;
    return read_archive(
        [&](archive* reader) { return archive_read_open_filename(reader, path.c_str(), 65536); }, allowance,
        submit);
  } catch (const InputError& problem) {
    throw InputError(fmt::format("cannot read {} as an archive: {}", path.string(), problem.what()));
  }
}

}  // namespace warpgrade
