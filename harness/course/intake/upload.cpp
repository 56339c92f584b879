#include "course/intake/upload.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "evidence/notebook_cells.hpp"
#include "judge/compile/build.hpp"
#include "judge/compile/course_project.hpp"
#include "judge/compile/units.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

// Canvas numbers seven more uploads of a name, and gives later ones a UUID.
bool ends_in_uuid(const std::string& stem, std::string_view form) {
  return stem.size() > form.size() &&
         std::ranges::equal(std::string_view(stem).substr(stem.size() - form.size()), form,
                            [](char letter, char kind) {
                              return kind == '-' ? letter == '-' : contains("0123456789abcdef", {&letter, 1});
                            });
}

std::string shortened(const std::string& path) {
  constexpr std::size_t longest = 300;
  return path.size() > longest ? printable_line(path.substr(0, longest / 2)) + "..." : path;
}

}  // namespace

std::vector<Remark> with_repeats_counted(const std::vector<Remark>& remarks) {
  constexpr std::size_t most_listed = 5;
  const auto group_of = [](const Remark& remark) {
    return std::pair(remark.path.substr(0, remark.path.find('/') + 1), remark.text);
  };
  std::map<std::pair<std::string, std::string>, std::size_t> counts;
  for (const Remark& remark : remarks) ++counts[group_of(remark)];
  std::vector<Remark> kept;
  for (const Remark& remark : remarks) {
    std::size_t& count = counts.at(group_of(remark));
    if (count == 0) continue;
    kept.push_back(remark);
    if (count <= most_listed || remark.needs_settling || !remark.text.starts_with("left out")) continue;
    kept.back().text += fmt::format(" (and {} more like it)", std::exchange(count, 0) - 1);
  }
  return kept;
}

std::vector<std::string> SubmissionRules::names_to_read() const {
  std::vector<std::string> names = submit;
  for (const auto& file : course_files) {
    if (is_build_script(file.first)) names.push_back(file.first);
  }
  return names;
}

SubmissionRules rules_of(const Task& task) {
  SubmissionRules rules{entry_name(task), {}, task.submit, task.support};
  rules.course_files.insert(task.headers.begin(), task.headers.end());
  // Data sets can be large, and only their names matter here.
  for (auto& [name, content] : rules.course_files) {
    if (!is_compiled_file(name) && !is_header_file(name) && !is_build_script(name)) content.clear();
  }
  return rules;
}

void Upload::leave_out(const UploadedFile& file, std::string_view why) {
  remarks.push_back({shortened(file.origin), fmt::format("left out, as {}", why)});
}

void Upload::leave_out_unwanted(const UploadedFile& file, std::string_view why,
                                const SubmissionRules& rules) {
  const bool is_comparable =
      file.problem.empty() && (is_source_file(file.name) || is_build_script(file.name));
  const std::optional<Finding> note =
      is_comparable ? replaced_file_note(file.name, file.content, rules.course_files) : std::nullopt;
  if (note) replaced_files.push_back(*note);
  leave_out(file, note ? "the course's own is used, from which it differs" : why);
}

void Upload::refuse(const UploadedFile& file, const SubmissionRules& rules) {
  problems.push_back(fmt::format("cannot use {}: {}{}", shortened(file.origin), file.problem,
                                 rules.can_skip ? "; leave it out with --skip" : ""));
}

void Upload::refuse_either(const UploadedFile& first, const UploadedFile& second, std::string_view what,
                           const SubmissionRules& rules) {
  const char* advice = rules.can_skip           ? "leave one out with --skip"
                       : first.is_from_notebook ? "keep only one, or name it by that path"
                                                : "keep or name only one";
  problems.push_back(
      fmt::format("{} and {} {}; {}", shortened(first.origin), shortened(second.origin), what, advice));
}

bool have_same_text(const UploadedFile& first, const UploadedFile& second) {
  if (!first.problem.empty() || !second.problem.empty()) return false;
  return first.content == second.content ||
         ((first.is_from_notebook || second.is_from_notebook) &&
          trim(without_cell_markers(first.content)) == trim(without_cell_markers(second.content)));
}

std::string name_before_upload(const std::string& name) {
  constexpr std::string_view uuid = "-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  fs::path path = lower_case(name);
  if (path.extension() == ".txt" && path.stem().has_extension()) path.replace_extension();
  std::string stem = path.stem().string();
  const std::size_t mark = stem.find_last_of(stem.ends_with(')') ? '(' : '-');
  if (ends_in_uuid(stem, uuid)) {
    stem.resize(stem.size() - uuid.size());
  } else if (mark != std::string::npos && mark > 0 &&
             is_digits(replace_all(stem.substr(mark + 1), ")", ""))) {
    stem = std::string(trim(stem.substr(0, mark)));
  }
  return (path.parent_path() / (stem + path.extension().string())).string();
}

const std::string* skip_for(const std::string& path, const std::vector<std::string>& skipped) {
  const auto found = std::ranges::find_if(skipped, [&](const std::string& given) {
    return contains("/" + path + "/", "/" + safe_source_name(decode_file_name(given)) + "/");
  });
  return found == skipped.end() ? nullptr : &*found;
}

std::string first_few(const std::vector<std::string>& texts, std::string_view separator) {
  constexpr std::size_t most = 8;
  return fmt::format("{}{}", fmt::join(std::span(texts).first(std::min(texts.size(), most)), separator),
                     texts.size() > most ? fmt::format(" and {} more", texts.size() - most) : "");
}

}  // namespace warpgrade
