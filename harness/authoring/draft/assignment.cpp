#include "authoring/draft/assignment.hpp"

#include <algorithm>
#include <regex>
#include <set>

#include <fmt/format.h>

#include "evidence/notebook_cells.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/course_files.hpp"
#include "task/notebook.hpp"

namespace warpgrade::draft {
namespace {

using Names = std::vector<std::string>;

// The surest signs come first.
const Names solution_words = {"solution",  "solutions", "soln", "sol",     "solved",
                              "answer",    "answers",   "good", "correct", "complete",
                              "completed", "reference", "ref"};
const Names starter_words = {"starter", "template", "skeleton", "stub", "handout", "student", "todo"};

// The position in `words` of the surest one that the path has; their number if it has none.
std::size_t rank_among(const Names& words, const std::string& path) {
  const Names own = folded_words(path);
  return std::ranges::find_first_of(words, own) - words.begin();
}

bool has_word(const Names& words, const std::string& path) {
  return rank_among(words, path) < words.size();
}

bool tells_version(const std::string& part) {
  return has_word(solution_words, part) || has_word(starter_words, part);
}

bool is_in_solution_folder(const std::string& path) {
  return has_word(solution_words, fs::path(path).parent_path());
}

// "solution/src/scan.cu" and "src/scan_solution.cu" give "src/scan.cu".
std::string plain_name(const std::string& path, bool renames_file) {
  fs::path plain;
  for (const fs::path& folder : fs::path(path).parent_path()) {
    if (!tells_version(folder)) plain /= folder;
  }
  static const std::regex version(fmt::format("[-_. ](?:{0}|{1})(?=\\.)|^(?:{0}|{1})[-_ ]",
                                              fmt::join(solution_words, "|"), fmt::join(starter_words, "|")),
                                  std::regex::icase);
  const std::string file = fs::path(path).filename();
  return plain / (renames_file ? std::regex_replace(file, version, "") : file);
}

bool has_gap_to_fill(const std::string& content) {
  const std::string text = lower_case(content);
  return contains(text, "todo") || contains(text, "your code") || contains(text, "//@@") ||
         contains(text, "code here");
}

bool is_document(const std::string& name) {
  static const std::set<std::string> endings = {".md", ".pdf", ".docx", ".tex", ".html", ".ipynb", ".zip"};
  return endings.contains(lower_case(fs::path(name).extension().string())) ||
         lower_case(fs::path(name).stem().string()) == "readme";
}

class FileSorter {
 public:
  FileSorter(const Sources& files, Notes& notes) : notes_(notes) {
    for (const auto& [name, content] : files) rest_.add(name, content);
    add_notebooks(files);
  }

  Assignment sort(Names solution) {
    const bool is_guessed = solution.empty();
    if (is_guessed) solution = guess_solution();
    if (is_guessed)
      notes_.guesses.push_back(
          fmt::format("The solution is {}; --solution names another.", fmt::join(solution, ", ")));
    for (const std::string& name : solution) take(name, plain_name(name, true), assignment_.solution);
    take_starters();
    take_course_files();
    if (!left_out_.empty())
      notes_.guesses.push_back(fmt::format("These may give the solution away, so they are left out: {}.",
                                           fmt::join(left_out_, ", ")));
    return std::move(assignment_);
  }

 private:
  // The files that a notebook writes count as a folder of the solution or of the starter, if its name says
  // which. A lone notebook is the solution.
  void add_notebooks(const Sources& files) {
    const auto notebooks =
        std::ranges::count_if(files, [](const auto& file) { return is_notebook_name(file.first); });
    for (const auto& [name, content] : files) {
      const bool is_starter = has_word(starter_words, name);
      if (!is_notebook_name(name) || !(tells_version(name) || notebooks == 1)) continue;
      const bool is_solution =
          has_word(solution_words, name) || (!is_starter && !has_gap_to_fill(without_outputs(content)));
      for (const CellFile& cell : files_in_notebook(name, content)) {
        rest_.add(fs::path(is_solution ? "solution" : "starter") / fs::path(cell.name).filename(),
                  without_cell_markers(cell.content));
      }
      notes_.guesses.push_back(fmt::format("The files that {} writes are taken as {}/.", name,
                                           is_solution ? "solution" : "starter"));
    }
  }

  void take(const std::string& name, const std::string& new_name, FileSet& into) {
    into.add(new_name, rest_.files.at(name));
    rest_.remove(name);
  }

  // The file outside the solution's folder that has the same place in the project.
  const std::string* counterpart_of(const std::string& name) const {
    for (const auto& [other, content] : rest_.files) {
      if (!is_in_solution_folder(other) && plain_name(other, false) == plain_name(name, false))
        return &content;
    }
    return nullptr;
  }

  // Students write what differs from its counterpart or, where there is none, what runs on the device.
  Names solution_in_own_folder() const {
    Names names;
    for (const auto& [name, code] : rest_.code) {
      if (!is_in_solution_folder(name)) continue;
      const std::string* given = counterpart_of(name);
      if (given != nullptr ? *given != rest_.files.at(name)
                           : code.has_kernel() || mentions(code.tokens, "__device__"))
        names.push_back(name);
    }
    // Beside a driver of the course's, a file with a main of its own is another exercise.
    const auto has_main = [&](const std::string& name) {
      return rest_.code.at(name).function("main") != nullptr;
    };
    const bool has_driver = std::ranges::any_of(rest_.code, [&](const auto& file) {
      return !is_in_solution_folder(file.first) && has_main(file.first);
    });
    if (has_driver && !std::ranges::all_of(names, has_main))
      std::erase_if(
          names, [&](const std::string& name) { return has_main(name) && counterpart_of(name) == nullptr; });
    return names;
  }

  Names guess_solution() const {
    Names candidates = solution_in_own_folder();
    const auto has_kernel = [&](const std::string& name) { return rest_.code.at(name).has_kernel(); };
    if (std::ranges::any_of(candidates, has_kernel) && !has_rivals(candidates)) return candidates;
    candidates.clear();
    for (const auto& [name, code] : rest_.code) {
      if (code.has_kernel() && is_compiled_file(name)) candidates.push_back(name);
    }
    if (candidates.empty())
      throw InputError("no file there defines or launches a kernel; name the solution with --solution FILE");
    const auto order = [](const std::string& name) {
      return std::pair(rank_among(solution_words, name), name.size());
    };
    const std::string best = std::ranges::min(candidates, {}, order);
    if (has_word(solution_words, best)) return {best};
    Names finished = candidates;
    std::erase_if(finished, [&](const std::string& name) {
      const bool only_launches = std::ranges::none_of(rest_.code.at(name).functions, &Function::is_kernel);
      return only_launches || has_word(starter_words, name) || has_gap_to_fill(rest_.files.at(name));
    });
    if (finished.size() == 1) return finished;
    throw InputError(fmt::format("cannot tell the solution among {}; name it with --solution FILE",
                                 fmt::join(candidates, ", ")));
  }

  // Two versions of one piece of work could not be linked together.
  static bool are_rivals(const Outline& one, const Outline& other) {
    return std::ranges::any_of(one.functions, [&](const Function& function) {
      return function.is_external &&
             std::ranges::count(other.functions, function.qualified_name, &Function::qualified_name) > 0;
    });
  }

  bool has_rivals(const Names& names) const {
    return std::ranges::any_of(names, [&](const std::string& one) {
      return std::ranges::any_of(names, [&](const std::string& other) {
        return one != other && are_rivals(rest_.code.at(one), rest_.code.at(other));
      });
    });
  }

  Names versions_of(const std::string& solution) const {
    Names versions;
    for (const auto& [name, code] : rest_.code) {
      if (plain_name(name, true) == solution || are_rivals(assignment_.solution.code.at(solution), code))
        versions.push_back(name);
    }
    return versions;
  }

  void take_starters() {
    for (const auto& [solution, content] : assignment_.solution.files) {
      bool has_starter = false;
      for (const std::string& name : versions_of(solution)) {
        const bool is_starter = !has_starter && !has_word(solution_words, name) &&
                                rest_.files.at(name) != content &&
                                (has_word(starter_words, name) || has_gap_to_fill(rest_.files.at(name)) ||
                                 plain_name(name, true) == solution);
        if (is_starter) {
          notes_.guesses.push_back(fmt::format("Students start from {}.", name));
          take(name, plain_name(name, true), assignment_.starter);
          has_starter = true;
        } else {
          left_out_.push_back(name);
          rest_.remove(name);
        }
      }
    }
  }

  bool may_tell_solution(const std::string& name) const {
    const bool has_own_side = !assignment_.starter.files.empty();
    if (is_in_solution_folder(name) && has_own_side) return true;
    return has_word(solution_words, name) && rest_.code.contains(name) && rest_.code.at(name).has_kernel();
  }

  void take_course_files() {
    for (const auto& [name, content] : rest_.files) {
      const std::string plain = plain_name(name, false);
      if (is_in_solution_folder(name) && counterpart_of(name) != nullptr) continue;
      if (may_tell_solution(name)) {
        left_out_.push_back(name);
      } else if (lower_case(plain) == "readme.md" || lower_case(plain) == "readme.txt" || plain == "README") {
        assignment_.statement = content;
      } else if (!is_document(name)) {
        assignment_.course.add(plain, content);
      }
    }
  }

  FileSet rest_;
  Assignment assignment_;
  Names left_out_;
  Notes& notes_;
};

}  // namespace

void FileSet::add(const std::string& name, const std::string& content) {
  files[name] = content;
  if (is_source_file(name)) code[name] = outline_of(decode_text(content));
}

void FileSet::remove(const std::string& name) {
  code.erase(name);
  files.erase(name);
}

std::vector<const Outline*> FileSet::outlines() const {
  std::vector<const Outline*> all;
  all.reserve(code.size());
  for (const auto& file : code) all.push_back(&file.second);
  return all;
}

const Function* FileSet::function(std::string_view name) const {
  for (const auto& file : code) {
    if (const Function* found = file.second.function(name)) return found;
  }
  return nullptr;
}

Assignment sort_files(const Sources& files, const std::vector<std::string>& solution, Notes& notes) {
  return FileSorter(files, notes).sort(solution);
}

bool names_only_a_version(const std::string& name) {
  const Names words = folded_words(fs::path(name).stem().string());
  return std::ranges::all_of(words, tells_version);
}

}  // namespace warpgrade::draft
