#include "authoring/kit_output.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "course/intake/entries.hpp"
#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "system/zip_writer.hpp"
#include "task/kit.hpp"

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
  ZipWriter writer;
  for (const auto& [name, content] : files) writer.add(top / name, content);
  publish_file(zip, writer.finish());
}

}  // namespace warpgrade
