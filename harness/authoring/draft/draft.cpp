#include "authoring/draft/draft.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>

#include <fmt/format.h>

#include "authoring/draft/shape_draft.hpp"
#include "authoring/templates.hpp"
#include "evidence/notebook_cells.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/course_files.hpp"

namespace warpgrade::draft {
namespace {

// Adds the named solution to the folder's files, and gives the names that it has among them.
std::vector<std::string> add_named_solution(const Request& request, Sources& files) {
  std::vector<std::string> names;
  for (const fs::path& given : request.solution) {
    const fs::path path = fs::weakly_canonical(fs::exists(given) ? given : request.folder / given);
    if (is_notebook_name(path.string())) {
      std::erase_if(files, [](const auto& file) { return is_notebook_name(file.first); });
      files["solution.ipynb"] = read_file(path);
      continue;
    }
    if (!is_source_file(path.string()))
      throw InputError(
          fmt::format("--solution takes a source file or a notebook, and {} is none", given.string()));
    const fs::path folder = fs::canonical(request.folder);
    const std::string name =
        is_within(path, folder) ? path.lexically_relative(folder) : "solution" / path.filename();
    files[name] = read_file(path);
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

// What students call their one file. Empty if they hand in several.
std::string submitted_name(const Assignment& assignment, const std::string& task) {
  if (assignment.solution.files.size() > 1) return "";
  const bool has_starter = !assignment.starter.files.empty();
  const std::string& name = (has_starter ? assignment.starter : assignment.solution).files.begin()->first;
  const bool is_built_by_name =
      has_starter && std::ranges::any_of(assignment.course.files, [&](const auto& file) {
        return is_build_script(file.first) && contains(file.second, fs::path(name).stem().string());
      });
  return names_only_a_version(name) && !is_built_by_name ? task + ".cu" : name;
}

std::string title_of(const Assignment& assignment, const std::string& task) {
  const std::string heading(line_of(decode_text(assignment.statement.value_or("")), 1));
  return heading.starts_with("# ") ? printable_line(trim(heading.substr(2))) : task;
}

std::string comment_lines(const char* heading, const std::vector<std::string>& sentences) {
  std::string text = fmt::format("# {}\n", heading);
  for (const std::string& sentence : sentences) text += fmt::format("# - {}\n", printable_line(sentence));
  return text;
}

class DraftWriter {
 public:
  DraftWriter(const Request& request, const Assignment& assignment, Notes notes)
      : task_(request.task),
        folder_(fs::path("assignments") / task_),
        assignment_(assignment),
        submitted_(submitted_name(assignment, task_)),
        draft_{.notes = std::move(notes)} {
    std::optional<ShapeDraft> entry =
        request.whole_program ? std::nullopt : draft_entry(assignment, draft_.notes);
    shape_ = entry ? std::move(*entry) : draft_program(assignment, submitted_, draft_.notes);
  }

  Draft write() {
    std::string keys = fmt::format("title: {}\n", yaml_text(title_of(assignment_, task_)));
    keys += reference_keys();
    keys += starter_key();
    keys += support_key();
    add_statement();
    draft_.notes.to_do.emplace_back(
        "Set the points. The rubric gives 70 for right answers and 30 for clean code.");
    draft_.files[folder_ / "task.yaml"] = comment_lines("Guessed:", draft_.notes.guesses) +
                                          comment_lines("To do:", draft_.notes.to_do) + keys + shape_.keys +
                                          from_template("draft_rubric.yaml", {{"case", shape_.main_case}});
    return std::move(draft_);
  }

 private:
  std::string reference_keys() {
    std::vector<std::string> paths, names;
    for (const auto& [name, content] : assignment_.solution.files) {
      names.push_back(submitted_.empty() ? name : submitted_);
      const fs::path path = "reference" / fs::path(task_) / names.back();
      draft_.files[path] = content;
      paths.push_back("../.." / path);
    }
    return fmt::format("reference: {}\nsubmit: {}\n", yaml_list(paths), yaml_list(names));
  }

  std::string starter_key() {
    Sources starters = assignment_.starter.files;
    if (starters.empty() && !shape_.empty_starter.empty() && !submitted_.empty()) {
      starters[submitted_] = shape_.empty_starter;
      draft_.notes.guesses.emplace_back("There was no starter, so the draft has an empty one.");
    }
    if (starters.empty()) {
      draft_.notes.to_do.emplace_back(
          "Write the file that students start from, as starter.cu beside the spec.");
      return "";
    }
    std::vector<std::string> paths;
    for (const auto& [name, content] : starters) {
      paths.push_back("starter" / fs::path(submitted_.empty() ? name : submitted_));
      draft_.files[folder_ / paths.back()] = content;
    }
    return fmt::format("starter: {}\n", yaml_list(paths));
  }

  std::string support_key() {
    if (shape_.support.empty()) return "";
    for (const auto& [name, content] : shape_.support) draft_.files[folder_ / "support" / name] = content;
    draft_.notes.to_do.push_back(
        fmt::format("Look through support/ ({}): it is built with every submission, and students get it.",
                    count_of(shape_.support.size(), "file")));
    return "support: [support]\n";
  }

  void add_statement() {
    if (assignment_.statement) draft_.files[folder_ / "README.md"] = *assignment_.statement;
    draft_.notes.to_do.emplace_back(
        assignment_.statement
            ? "Read README.md, which students get as the statement, for what gives the solution away."
            : "Write the statement, as README.md beside the spec.");
  }

  std::string task_;
  fs::path folder_;
  const Assignment& assignment_;
  std::string submitted_;
  Draft draft_;
  ShapeDraft shape_;
};

}  // namespace

Draft draft_task(const Request& request) {
  if (!fs::is_directory(request.folder))
    throw InputError(fmt::format("there is no folder {}", request.folder.string()));
  Sources files = read_file_tree(request.folder);
  const std::vector<std::string> solution = add_named_solution(request, files);
  Notes notes;
  const Assignment assignment = sort_files(files, solution, notes);
  return DraftWriter(request, assignment, std::move(notes)).write();
}

std::string yaml_text(const std::string& text) {
  const std::string list = yaml_list({text});
  return list.substr(1, list.size() - 2);
}

std::string yaml_list(const std::vector<std::string>& texts) {
  YAML::Emitter list;
  list << YAML::Flow << texts;
  return list.c_str();
}

}  // namespace warpgrade::draft
