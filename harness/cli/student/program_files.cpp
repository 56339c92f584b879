#include "cli/student/program_files.hpp"

#include <set>

#include <fmt/format.h>

#include "cli/context.hpp"
#include "system/errors.hpp"
#include "system/text/source_code.hpp"
#include "system/text/strings.hpp"
#include "task/course_files.hpp"

namespace warpgrade::cli {
namespace {

bool is_below_this_folder(const fs::path& normal) {
  return !normal.empty() && normal.is_relative() && *normal.begin() != "..";
}

}  // namespace

void give_files(const std::vector<std::string>& arguments, const std::vector<fs::path>& data,
                Command& driver) {
  const auto give = [&](const fs::path& path) {
    const fs::path relative = path.lexically_normal();
    const bool is_below = is_below_this_folder(relative);
    if (is_below) write_file(driver.scratch / relative, read_file(path));
    if (is_below) driver.limits.disk_bytes += fs::file_size(path);
    if (!is_below) driver.readable.push_back(fs::canonical(path));
    return is_below ? path.string() : fs::canonical(path).string();
  };
  for (const std::string& argument : arguments) {
    std::error_code error;
    driver.arguments.push_back(fs::is_regular_file(argument, error) ? give(argument) : argument);
  }
  for (const fs::path& file : data) {
    if (fs::is_regular_file(file)) {
      give(file);
      continue;
    }
    if (!fs::is_directory(file)) throw InputError(fmt::format("there is no file {}", file.string()));
    for (const auto& entry : fs::recursive_directory_iterator(file)) {
      if (entry.is_regular_file()) give(entry.path());
    }
  }
}

void mention_files_not_given(const Sources& sources, const fs::path& scratch) {
  std::set<std::string> missed;
  for (const auto& source : sources) {
    for (const std::string& line : split(without_comments(source.second), '\n')) {
      const std::vector<std::string> parts = split(line, '"');
      for (std::size_t index = 1; index + 1 < parts.size(); index += 2) {
        // Programs often look in this folder too.
        for (const char* folder : {"", "data"}) {
          const fs::path path = (fs::path(folder) / parts[index]).lexically_normal();
          std::error_code error;
          if (is_below_this_folder(path) && !is_source_file(path.string()) &&
              fs::is_regular_file(path, error) && !fs::exists(scratch / path, error))
            missed.insert(path);
        }
      }
    }
  }
  if (!missed.empty())
    notice(fmt::format("the program sees only the files that it is given; try --file {}",
                       fmt::join(missed, " --file ")));
}

void keep_written_files(const fs::path& scratch, const fs::path& origin, const fs::path& destination) {
  std::vector<std::string> lost;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(scratch, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->is_symlink() || !entry->is_regular_file()) continue;
    const fs::path name = entry->path().lexically_relative(scratch);
    const auto content = read_file_if_present(entry->path());
    if (!content || content == read_file_if_present(name) || content == read_file_if_present(origin / name))
      continue;
    if (destination.empty()) lost.push_back(name.string());
    if (!destination.empty()) write_file(destination / name, *content);
  }
  if (!lost.empty())
    notice(fmt::format("the program wrote {}; give -o FOLDER to keep what it writes", fmt::join(lost, ", ")));
}

}  // namespace warpgrade::cli
