#include "authoring/kit_output.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <ctime>

#include <fmt/format.h>

#include "intake/entries.hpp"
#include "os/errors.hpp"
#include "task/kit.hpp"
#include "text/strings.hpp"

namespace warpgrade {
namespace {

// The files of the kit that is there.
std::vector<fs::path> replaceable_files(const fs::path& folder) {
  if (!fs::exists(folder) || (fs::is_directory(folder) && fs::is_empty(folder))) return {};
  if (!is_kit(folder))
    throw InputError(fmt::format("{} is there already and is no kit; name a new folder", folder.string()));
  const Kit earlier = read_kit(folder);
  const Sources records = encode_kit(earlier);
  std::vector<fs::path> paths;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_directory() && !entry.is_symlink()) continue;
    const std::string name = entry.path().lexically_relative(folder);
    if (!records.contains(name) &&
        !(entry.is_regular_file() && earlier.is_unchanged(name, read_file(entry)))) {
      throw InputError(
          fmt::format("{} was added or changed since that kit was made; move it, or name a new folder",
                      entry.path().string()));
    }
    paths.push_back(entry.path());
  }
  return paths;
}

std::string zipped(const fs::path& top, const Sources& files) {
  std::string bytes;
  const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
  const auto check = [&](la_ssize_t status) {
    if (status < ARCHIVE_WARN)
      throw GraderFault(fmt::format("cannot make the zip: {}", archive_error_string(writer.get())));
  };
  const auto append = [](archive*, void* target, const void* data, std::size_t size) -> la_ssize_t {
    static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  check(archive_write_set_format_zip(writer.get()));
  check(archive_write_set_bytes_in_last_block(writer.get(), 1));
  check(archive_write_open(writer.get(), &bytes, nullptr, append, nullptr));
  for (const auto& [name, content] : files) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), (top / name).c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (content.starts_with("#!") ? 0755 : 0644));
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(content.size()));
    archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
    check(archive_write_header(writer.get(), entry.get()));
    check(archive_write_data(writer.get(), content.data(), content.size()));
  }
  check(archive_write_close(writer.get()));
  return bytes;
}

}  // namespace

void write_kit_folder(const fs::path& folder, const Sources& files) {
  for (const fs::path& path : replaceable_files(folder)) fs::remove(path);
  for (const auto& [name, content] : files) write_file(folder / name, content);
}

void write_kit_zip(const fs::path& zip, const fs::path& top, const Sources& files) {
  // A zip holds its files' names as plain text.
  if (fs::exists(zip) && !contains(read_file(zip), kit_record_name))
    throw InputError(fmt::format("{} is there already and is no kit; name a new file", zip.string()));
  // What was meant for students must not turn into what holds the hidden cases, nor the other way round.
  constexpr const char* autograder_script = "run_autograder";
  const auto is_script = [](const Entry& entry) { return entry.path == autograder_script; };
  if (fs::exists(zip) &&
      std::ranges::any_of(read_entries(zip), is_script) != files.contains(autograder_script))
    throw InputError(fmt::format("{} is {}; name another file", zip.string(),
                                 files.contains(autograder_script) ? "a students' kit" : "an autograder"));
  publish_file(zip, zipped(top, files));
}

}  // namespace warpgrade
