// Takes from an upload only the files that a task names under `submit`.
#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "course/intake/definitions.hpp"
#include "course/intake/entries.hpp"
#include "course/intake/selection.hpp"
#include "judge/compile/build.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

using Candidates = std::vector<const UploadedFile*>;

std::string base_name(const std::string& path) {
  return path.substr(path.rfind('/') + 1);
}

// How many of the folders above `wanted` the file lies in too. A student's archive counts as a folder.
std::size_t folders_in_common(const UploadedFile& file, const std::string& wanted) {
  const std::vector<std::string> folders = split(lower_case(wanted), '/');
  std::size_t most = 0;
  for (const std::string& path : {file.name, file.origin}) {
    const std::vector<std::string> own = split(lower_case(path), '/');
    const auto is_same = [](const std::string& folder, const std::string& part) {
      return archive_stem(part).value_or(part) == folder;
    };
    if (own.empty()) continue;
    const auto end =
        std::mismatch(folders.rbegin() + 1, folders.rend(), own.rbegin() + 1, own.rend(), is_same).first;
    most = std::max<std::size_t>(most, end - folders.rbegin() - 1);
  }
  return most;
}

Candidates files_called(const std::string& wanted, const Upload& upload, const SubmissionRules& rules) {
  const std::string base = base_name(wanted);
  const bool shares_name = std::ranges::count(rules.submit, base, base_name) > 1;
  Candidates found;
  for (const UploadedFile& file : upload.files) {
    const std::string name = base_name(file.name);
    const bool is_renamed =
        std::ranges::count(rules.submit, name, base_name) == 0 && is_named_in({wanted}, name);
    const auto fits_better = [&](const std::string& other) {
      return base_name(other) == base && folders_in_common(file, other) > folders_in_common(file, wanted);
    };
    if ((name == base || is_renamed) && !(shares_name && std::ranges::any_of(rules.submit, fits_better)))
      found.push_back(&file);
  }
  return found;
}

// The functions that the student must supply: the entry or, if the course has it, what the course's files
// call.
std::set<std::string> missing_functions(const SubmissionRules& rules) {
  std::set<std::string> called;
  std::set<std::string> defined;
  for (const auto& [name, content] : rules.course_files) {
    if (!is_source_file(name)) continue;
    SourceOutline outline = outline_of(content);
    called.merge(outline.called);
    for (const FunctionDefinition& definition : outline.definitions) defined.insert(definition.name);
  }
  // Every program has a main, so that does not tell which is this task's.
  if (!defined.contains(rules.entry_name))
    return rules.entry_name == "main" ? std::set<std::string>() : std::set{rules.entry_name};
  std::erase_if(called, [&](const std::string& name) { return defined.contains(name); });
  return called;
}

// What can be meant when no file has the task's one name: the only file of its kind, or else the only one
// that defines what the task needs. Earlier uploads of that file come with it.
Candidates lone_file(const std::string& wanted, const Upload& upload, const SubmissionRules& rules) {
  Candidates found;
  for (const UploadedFile& file : upload.files) {
    if (is_compiled_file(wanted) ? is_compiled_file(file.name) : is_source_name(file.name))
      found.push_back(&file);
  }
  const auto is_one_file = [&] {
    return std::ranges::all_of(found, [&](const UploadedFile* file) {
      return name_before_upload(file->name) == name_before_upload(found.front()->name) ||
             have_same_text(*file, *found.front());
    });
  };
  const bool has_several = !is_one_file();
  std::erase_if(found, [&](const UploadedFile* file) {
    return std::ranges::any_of(rules.course_files, [&](const auto& own) {
      return own.second == file->content || (has_several && is_named_in({own.first}, file->name));
    });
  });
  if (is_one_file()) return found;
  const std::set<std::string> missing = missing_functions(rules);
  std::erase_if(found, [&](const UploadedFile* file) {
    return std::ranges::none_of(
        outline_of(file->content).definitions,
        [&](const FunctionDefinition& definition) { return missing.contains(definition.name); });
  });
  return found;
}

// The right folder decides, then the later upload, then the exact name. Depth does not: "old/scan.cu" and
// "solution/scan.cu" both lie below a "scan.cu".
const UploadedFile& best_of(const Candidates& candidates, const std::string& wanted, Upload& upload,
                            const SubmissionRules& rules) {
  const auto rank = [&](const UploadedFile* file) {
    return std::tuple(folders_in_common(*file, wanted), file->upload,
                      base_name(file->name) == base_name(wanted));
  };
  const UploadedFile* best = *std::ranges::max_element(candidates, {}, rank);
  for (const UploadedFile* other : candidates) {
    if (other == best) continue;
    if (have_same_text(*other, *best)) {
      upload.leave_out(*other, "it is a copy of " + best->name);
    } else if (rank(other) < rank(best)) {
      upload.leave_out(*other, fmt::format("{} is taken as {}", best->origin, wanted));
    } else {
      upload.refuse_either(*best, *other, "differ, and either could be " + wanted, rules);
    }
  }
  return *best;
}

}  // namespace

void keep_submitted_files(Upload& upload, const SubmissionRules& rules) {
  std::vector<UploadedFile> taken;
  std::set<const UploadedFile*> accounted;
  std::vector<std::string> absent;
  for (const std::string& wanted : rules.submit) {
    Candidates candidates = files_called(wanted, upload, rules);
    if (candidates.empty() && rules.submit.size() == 1 && upload.broken_notebooks.empty())
      candidates = lone_file(wanted, upload, rules);
    if (candidates.empty()) {
      absent.push_back(wanted);
      continue;
    }
    accounted.insert(candidates.begin(), candidates.end());
    UploadedFile& file = taken.emplace_back(best_of(candidates, wanted, upload, rules));
    if (base_name(file.name) != base_name(wanted))
      upload.remarks.push_back({file.origin, "taken as " + wanted});
    file.name = wanted;
  }
  const std::string names = first_few(rules.submit);
  std::vector<std::string> others;
  for (const UploadedFile& file : upload.files) {
    if (accounted.contains(&file)) continue;
    upload.leave_out_unwanted(file, "the task takes only " + names, rules);
    others.push_back(file.name.substr(0, 200));
  }
  for (const UploadedFile& notebook : upload.broken_notebooks) {
    if (absent.empty()) upload.leave_out(notebook, notebook.problem);
    if (!absent.empty()) upload.refuse(notebook, rules);
  }
  if (taken.empty() && !others.empty())
    upload.lack = fmt::format("it has no {}, only {}", names, first_few(others));
  if (!taken.empty() && !absent.empty())
    upload.remarks.push_back({taken.front().origin, "it comes without " + first_few(absent)});
  upload.files = std::move(taken);
}

}  // namespace warpgrade
