// Takes source files out of an upload's notebooks, and chooses those that belong to the task.
#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "course/intake/definitions.hpp"
#include "course/intake/entries.hpp"
#include "course/intake/selection.hpp"
#include "evidence/notebook_cells.hpp"
#include "judge/compile/build.hpp"
#include "judge/compile/units.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/notebook.hpp"

namespace warpgrade {
namespace {

void add_cell_files(const UploadedFile& notebook, Upload& upload, const SubmissionRules& rules) {
  constexpr std::size_t most_files = 500;
  if (!notebook.problem.empty()) throw InputError(notebook.problem);
  std::vector<CellFile> files = files_in_notebook(notebook.name, notebook.content);
  std::erase_if(files, [&](const CellFile& file) {
    return !is_source_name(file.name) && !is_named_in(rules.submit, file.name);
  });
  if (files.size() > most_files)
    throw InputError(fmt::format("its cells write more than {} files", most_files));
  if (files.empty()) {
    const std::string_view why = "no cell of it starts with %%writefile NAME.cu, %%cuda or %%cu";
    upload.leave_out(notebook, why);
    upload.lack = fmt::format("{} holds no source file: {}", notebook.name, why);
  }
  for (CellFile& file : files) {
    const std::string name = safe_source_name(file.name);
    const std::string origin = notebook.origin + "/" + name;
    if (skip_for(origin, rules.skipped) != nullptr) {
      upload.remarks.push_back({origin, std::string(skipped_remark)});
      continue;
    }
    upload.files.push_back({fs::path(notebook.name).parent_path() / name, std::move(file.content), origin,
                            notebook.upload, "", true});
  }
}

// Works as a linker does with a library: a cell's file is taken if it supplies what the files so far lack.
class CellChooser {
 public:
  CellChooser(Upload& upload, const SubmissionRules& rules) : upload_(upload), rules_(rules) {
    for (UploadedFile& file : std::exchange(upload.files, {})) {
      if (file.is_from_notebook) {
        cells_.push_back({file, outline_of(file.content), included_by(file)});
        continue;
      }
      learn(outline_of(file.content), included_by(file));
      present_.insert(file.name);
      upload.files.push_back(std::move(file));
    }
    for (const auto& [name, content] : rules.course_files) {
      learn(outline_of(content), included_by({name, content}));
      present_.insert(name);
    }
  }

  void run() {
    if (!defined_.contains(rules_.entry_name)) take_entry();
    take_needed();
    // The compiler will say what is missing.
    if (std::ranges::none_of(upload_.files, is_compiled_file, &UploadedFile::name)) take_likeliest();
    take_needed();
    for (const Cell& cell : cells_) {
      if (!cell.is_taken) upload_.leave_out(cell.file, fmt::format("{} does not need it", rules_.entry_name));
    }
  }

 private:
  struct Cell {
    UploadedFile file;
    SourceOutline outline;
    std::set<std::string> included;
    bool is_taken = false;
  };

  // Beside the file, or from the submission's top folder.
  static std::set<std::string> included_by(const UploadedFile& file) {
    std::set<std::string> names;
    for (const Include& include : includes_of(decode_text_file(file.content)))
      names.insert({include.name, (fs::path(file.name).parent_path() / include.name).lexically_normal()});
    return names;
  }

  void learn(const SourceOutline& outline, const std::set<std::string>& included) {
    for (const FunctionDefinition& definition : outline.definitions) defined_.insert(definition.name);
    called_.insert(outline.called.begin(), outline.called.end());
    included_.insert(included.begin(), included.end());
  }

  void take(Cell& cell) {
    cell.is_taken = true;
    learn(cell.outline, cell.included);
    present_.insert(cell.file.name);
    upload_.files.push_back(cell.file);
  }

  // Of the latest upload, and within it the last cell.
  template <typename Condition>
  Cell* last_where(Condition condition) {
    Cell* last = nullptr;
    for (Cell& cell : cells_) {
      if (!cell.is_taken && condition(cell) && (last == nullptr || cell.file.upload >= last->file.upload))
        last = &cell;
    }
    return last;
  }

  bool is_needed(const Cell& cell) const {
    if (present_.contains(cell.file.name)) return false;
    if (included_.contains(cell.file.name)) return true;
    // A cell with a main, or another version of the entry, is a program of its own.
    if (!is_compiled_file(cell.file.name) || cell.outline.defines("main") ||
        cell.outline.defines(rules_.entry_name))
      return false;
    return std::ranges::any_of(cell.outline.definitions, [&](const FunctionDefinition& definition) {
      return called_.contains(definition.name) && !defined_.contains(definition.name);
    });
  }

  void take_needed() {
    while (Cell* cell = last_where([&](const Cell& one) { return is_needed(one); })) take(*cell);
  }

  void take_entry() {
    const auto defines_entry = [&](const Cell& cell) { return cell.outline.defines(rules_.entry_name); };
    Cell* chosen = last_where(defines_entry);
    if (chosen == nullptr) return;
    take(*chosen);
    const Cell* rival = last_where([&](const Cell& cell) {
      return defines_entry(cell) && cell.file.upload == chosen->file.upload &&
             !have_same_text(cell.file, chosen->file) && !cell.included.contains(chosen->file.name) &&
             !chosen->included.contains(cell.file.name);
    });
    if (rival != nullptr)
      upload_.refuse_either(rival->file, chosen->file, "both define " + rules_.entry_name, rules_);
    // A file that another includes may rely on what stands before the #include.
    if (Cell* includer =
            last_where([&](const Cell& cell) { return cell.included.contains(chosen->file.name); }))
      take(*includer);
  }

  void take_likeliest() {
    const auto is_compiled = [](const Cell& cell) { return is_compiled_file(cell.file.name); };
    Cell* cell = last_where(
        [&](const Cell& one) { return is_compiled(one) && one.outline.called.contains(rules_.entry_name); });
    if (cell == nullptr) cell = last_where(is_compiled);
    if (cell != nullptr) take(*cell);
  }

  Upload& upload_;
  const SubmissionRules& rules_;
  std::vector<Cell> cells_;
  std::set<std::string> present_;  // names of files
  std::set<std::string> included_;
  std::set<std::string> defined_;  // names of functions
  std::set<std::string> called_;
};

}  // namespace

void open_notebooks(Upload& upload, const SubmissionRules& rules) {
  for (UploadedFile& file : std::exchange(upload.files, {})) {
    if (!is_notebook_name(file.name)) {
      upload.files.push_back(std::move(file));
      continue;
    }
    try {
      add_cell_files(file, upload, rules);
    } catch (const InputError& problem) {
      file.problem = problem.what();
      upload.broken_notebooks.push_back(std::move(file));
    }
  }
}

void keep_needed_cells(Upload& upload, const SubmissionRules& rules) {
  if (std::ranges::any_of(upload.files, &UploadedFile::is_from_notebook)) CellChooser(upload, rules).run();
  // Beside a solution, a broken notebook is only a report that cannot be read.
  const auto is_solution = [&](const UploadedFile& file) {
    return outline_of(file.content).defines(rules.entry_name);
  };
  for (const UploadedFile& notebook : upload.broken_notebooks) {
    if (std::ranges::any_of(upload.files, is_solution)) {
      upload.leave_out(notebook, notebook.problem);
    } else {
      upload.refuse(notebook, rules);
    }
  }
}

}  // namespace warpgrade
