#include "authoring/kit_output.hpp"

#include <algorithm>
#include <functional>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "course/intake/entries.hpp"
#include "evidence/json.hpp"
#include "system/archive_writer.hpp"
#include "system/errors.hpp"
#include "system/text/digest.hpp"
#include "system/text/strings.hpp"
#include "task/kit.hpp"

namespace warpgrade {
namespace {

constexpr const char* autograder_record_name = "warpgrade-autograder.json";

// Whether the file of this name is as warpgrade wrote it.
using IsUntouched = std::function<bool(const std::string& name, const std::string& content)>;

std::string file_digest(std::string_view content) {
  return Digest("autograder file 1").add("content", content).hex();
}

IsUntouched earlier_kit(const fs::path& folder) {
  if (!is_kit(folder))
    throw InputError(fmt::format("{} is there already and is no kit; name a new folder", folder.string()));
  const Kit kit = read_kit(folder);
  return [kit, records = encode_kit(kit)](const std::string& name, const std::string& content) {
    return records.contains(name) || kit.is_unchanged(name, content);
  };
}

IsUntouched earlier_autograder(const fs::path& folder, const std::string& new_record) {
  const Json record =
      Json::parse(read_file_if_present(folder / autograder_record_name).value_or(""), nullptr, false);
  if (!record.contains("files") || record.value("platform", Json()) != Json::parse(new_record)["platform"]) {
    throw InputError(fmt::format(
        "{} is there already and is no autograder for this platform; name a new folder", folder.string()));
  }
  return [files = record["files"]](const std::string& name, const std::string& content) {
    return name == autograder_record_name || (files.contains(name) && files[name] == file_digest(content));
  };
}

std::vector<fs::path> replaceable_files(const fs::path& folder, const Sources& files) {
  if (!fs::exists(folder) || (fs::is_directory(folder) && fs::is_empty(folder))) return {};
  const IsUntouched is_untouched = files.contains(autograder_record_name)
                                       ? earlier_autograder(folder, files.at(autograder_record_name))
                                       : earlier_kit(folder);
  std::vector<fs::path> paths;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    const std::string name = entry.path().lexically_relative(folder);
    // The folder may have become a repository, as GitHub Classroom's must.
    if ((entry.is_directory() && !entry.is_symlink()) || is_within(name, ".git")) continue;
    if (!entry.is_regular_file() || !is_untouched(name, read_file(entry))) {
      throw InputError(
          fmt::format("{} was added or changed since that kit was made; move it, or name a new folder",
                      entry.path().string()));
    }
    paths.push_back(entry.path());
  }
  return paths;
}

}  // namespace

Sources autograder_record(std::string_view platform, const Sources& files) {
  Json record = {{"platform", platform}, {"files", Json::object()}};
  for (const auto& [name, content] : files) record["files"][name] = file_digest(content);
  return {{autograder_record_name, json_text(record, 2) + "\n"}};
}

void write_kit_folder(const fs::path& folder, const Sources& files) {
  for (const fs::path& path : replaceable_files(folder, files)) fs::remove(path);
  for (const auto& [name, content] : files) {
    write_file(folder / name, content);
    if (content.starts_with("#!"))
      fs::permissions(folder / name, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                      fs::perm_options::add);
  }
}

void write_kit_zip(const fs::path& zip, const fs::path& top, const Sources& files) {
  // A zip holds its files' names as plain text.
  if (fs::exists(zip) && !contains(read_file(zip), kit_record_name))
    throw InputError(fmt::format("{} is there already and is no kit; name a new file", zip.string()));
  // Gradescope's is the one autograder that is a zip. Those of earlier releases have no record.
  constexpr const char* autograder_script = "run_autograder";
  const auto is_script = [](const Entry& entry) { return entry.path == autograder_script; };
  if (fs::exists(zip) &&
      std::ranges::any_of(read_entries(zip), is_script) != files.contains(autograder_script))
    throw InputError(fmt::format("{} is {}; name another file", zip.string(),
                                 files.contains(autograder_script) ? "a students' kit" : "an autograder"));
  publish_file(zip, make_archive(ArchiveFormat::zip, top, files));
}

}  // namespace warpgrade
