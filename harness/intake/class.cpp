#include "intake/class.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "compile/build.hpp"
#include "compile/units.hpp"
#include "intake/entries.hpp"
#include "os/errors.hpp"
#include "text/strings.hpp"

namespace warpgrade {
namespace {

std::string top_of(const Entry& entry) {
  return entry.path.substr(0, entry.path.find('/'));
}

// Zipping a folder puts one more level around the students. One student's folder is told from such a
// wrapper by its name, or by holding a single source.
void unwrap(std::vector<Entry>& entries, const std::string& archive_name) {
  if (entries.empty()) return;
  const std::string top = top_of(entries.front());
  const auto is_inside = [&](const Entry& entry) {
    return top_of(entry) == top && (entry.is_folder || entry.path != top);
  };
  const auto holds_work = [](const Entry& entry) {
    return is_compiled_file(entry.path) || archive_stem(entry.path);
  };
  if (!std::ranges::all_of(entries, is_inside) ||
      (top != archive_name && std::ranges::count_if(entries, holds_work) < 2))
    return;
  std::erase_if(entries, [&](const Entry& entry) { return entry.path == top; });
  for (Entry& entry : entries) entry.path.erase(0, top.size() + 1);
}

class Sorter {
 public:
  void add(Entry entry) {
    const std::string top = top_of(entry);
    const std::string whole_path = entry.path;
    std::string student = top;
    if (entry.path != top) {
      entry.path.erase(0, top.size() + 1);
    } else if (const auto stem = archive_stem(top); stem && !entry.is_folder) {
      student = *stem;
    } else if (is_compiled_file(top) && !entry.is_folder) {
      student = top.substr(0, lower_case(top).ends_with(".cu.txt") ? top.size() - 7 : top.rfind('.'));
    } else if (!entry.is_folder) {
      return intake_.skipped.push_back(
          {top, entry.problem.empty() ? "it is no source file, folder or archive" : entry.problem,
           !entry.problem.empty()});
    }
    Student& owner = students_[student];
    owner.origins.insert(top);
    add_to(owner, std::move(entry), whole_path, 0);
  }

  ClassIntake finish() {
    for (auto& [name, student] : students_) {
      if (student.origins.size() > 1) {
        student.problems.push_back(
            {name,
             fmt::format("{} both name this student; keep one, or put them in one folder",
                         fmt::join(student.origins, " and ")),
             true});
      }
      intake_.skipped.insert(intake_.skipped.end(), student.problems.begin(), student.problems.end());
      if (std::ranges::none_of(student.problems, &Skipped::withholds_grade))
        intake_.submissions.push_back({name, std::move(student.sources)});
    }
    return std::move(intake_);
  }

 private:
  struct Student {
    std::set<std::string> origins;
    Sources sources;
    std::vector<Skipped> problems;
  };

  static void add_to(Student& student, Entry entry, const std::string& shown, unsigned depth) {
    constexpr unsigned deepest_archive = 2;
    const bool is_archive = !entry.is_folder && archive_stem(entry.path);
    const bool matters = entry.is_folder || is_archive || is_source_name(entry.path);
    try {
      if (!entry.problem.empty()) throw InputError(entry.problem);
      if (entry.is_folder) return;
      if (!matters) throw InputError("it is not a source file");
      if (is_archive && depth == deepest_archive) throw InputError("archives are nested too deeply");
      if (is_archive) {
        for (Entry& inner : read_archive_entries(entry.content)) {
          const std::string inner_shown = shown + "/" + inner.path;
          add_to(student, std::move(inner), inner_shown, depth + 1);
        }
      } else if (student.sources.emplace(entry.path, entry.content).first->second != entry.content) {
        throw InputError("another file has the same name and other content");
      }
    } catch (const InputError& problem) {
      student.problems.push_back({shown, problem.what(), matters});
    }
  }

  std::map<std::string, Student> students_;
  ClassIntake intake_;
};

}  // namespace

ClassIntake read_class(const fs::path& folder_or_archive) {
  if (fs::is_regular_file(folder_or_archive) && is_compiled_file(folder_or_archive.string())) {
    Sorter sorter;
    sorter.add({safe_source_name(folder_or_archive.filename().string()), read_file(folder_or_archive)});
    return sorter.finish();
  }
  std::vector<Entry> entries = read_entries(folder_or_archive);
  if (!fs::is_directory(folder_or_archive))
    unwrap(entries, archive_stem(folder_or_archive.filename().string()).value_or(""));
  std::ranges::stable_sort(entries, {}, &Entry::path);
  Sorter sorter;
  for (Entry& entry : entries) sorter.add(std::move(entry));
  return sorter.finish();
}

}  // namespace warpgrade
