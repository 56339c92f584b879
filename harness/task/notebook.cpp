#include "task/notebook.hpp"

#include <algorithm>
#include <iomanip>
#include <map>
#include <optional>
#include <sstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "evidence/notebook_cells.hpp"
#include "system/errors.hpp"
#include "system/files.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

using NotebookJson = nlohmann::json;

std::string why_it_is_no_json(std::string_view text, std::size_t position) {
  const std::string_view start = trim(text);
  if (start.empty()) return "the notebook is empty";
  if (start.starts_with('<')) return "it is a web page, not a notebook; download it as .ipynb";
  if (start.starts_with("version https://git-lfs")) return "it is a Git LFS pointer, not the notebook itself";
  if (contains(text, "\n<<<<<<< ")) return "the notebook holds the markers of a Git merge conflict";
  if (!start.starts_with('{'))
    return "it is not a notebook, which is JSON; if it is source code, name it .cu";
  if (position > text.size()) return "the notebook's JSON ends early, as after an interrupted download";
  return fmt::format("the notebook is not valid JSON at line {}",
                     std::ranges::count(text.substr(0, position), '\n') + 1);
}

NotebookJson parse_notebook(std::string_view bytes) {
  const std::string text = decode_text(bytes);
  try {
    return NotebookJson::parse(text);
  } catch (const NotebookJson::parse_error& error) {
    throw InputError(why_it_is_no_json(text, error.byte));
  } catch (const NotebookJson::exception&) {
    throw InputError("the notebook holds a number that is too large");
  }
}

// Format 4 has the text under "source" and format 3 under "input", each as one string or a list of lines.
std::string text_of_cell(const NotebookJson& cell, std::size_t number) {
  if (!cell.is_object())
    throw InputError(fmt::format("cell {} of the notebook is not a JSON object", number));
  const auto type = cell.find("cell_type");
  const auto source = cell.find(cell.contains("source") ? "source" : "input");
  if (type == cell.end() || *type != "code" || source == cell.end()) return "";
  std::string text;
  // A string iterates as a list of itself.
  for (const NotebookJson& line : *source) {
    if (!line.is_string() || source->is_object())
      throw InputError(fmt::format("the source of the notebook's cell {} is not text", number));
    text += line.get_ref<const std::string&>();
  }
  return replace_all(text, "\r\n", "\n");
}

// Of every cell; empty unless it is a code cell.
std::vector<std::string> cell_texts(std::string_view bytes) {
  const NotebookJson notebook = parse_notebook(bytes);
  const NotebookJson::json_pointer place(notebook.contains("worksheets") ? "/worksheets/0/cells" : "/cells");
  if (!notebook.contains(place) || !notebook.at(place).is_array())
    throw InputError("it is JSON, but not a notebook: it has no list of 'cells'");
  std::vector<std::string> texts;
  for (const NotebookJson& cell : notebook.at(place)) texts.push_back(text_of_cell(cell, texts.size() + 1));
  return texts;
}

struct Magic {
  std::string file;  // empty if it names none
  bool appends = false;
};

// The value of an option such as "-n a.cu" or "--name=a.cu".
std::string option_in(const std::vector<std::string>& words, std::string_view letter,
                      const std::string& name) {
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (words[index].starts_with(name + "=")) return words[index].substr(name.size() + 1);
    if ((words[index] == letter || words[index] == name) && index + 1 < words.size()) return words[index + 1];
  }
  return "";
}

// IPython's %%writefile, also called %%file, and the magics of nvcc4jupyter.
std::optional<Magic> magic_in(const std::string& line) {
  std::vector<std::string> words;
  std::istringstream stream(replace_all(replace_all(line, "'", "\""), "\u00a0", " "));
  for (std::string word; stream >> std::quoted(word);) words.push_back(word);
  if (words.empty()) return std::nullopt;
  if (words[0] == "%%writefile" || words[0] == "%%file") {
    const bool appends =
        std::erase_if(words, [](const std::string& word) { return word == "-a" || word == "--append"; }) > 0;
    return words.size() > 1 ? std::optional(Magic{words[1], appends}) : std::nullopt;
  }
  if (words[0] == "%%cuda" || words[0] == "%%cu") return Magic{option_in(words, "-n", "--name")};
  if (words[0] != "%%cuda_group_save") return std::nullopt;
  // Every group sees the files of the one called "shared".
  const std::string group = option_in(words, "-g", "--group");
  return Magic{fs::path(group == "shared" ? "" : group) / option_in(words, "-n", "--name")};
}

struct SourceCell {
  Magic magic;
  std::size_t magic_line = 1;
  std::string body;
};

// Blank lines and comments, such as Colab's "#@title", may stand above the magic.
std::optional<SourceCell> source_cell(std::string_view text) {
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    const std::string line(trim(text.substr(0, end)));
    text.remove_prefix(std::min(end + 1, text.size()));
    if (line.empty() || line.starts_with('#')) continue;
    const std::optional<Magic> magic = magic_in(line);
    if (!magic) break;
    return SourceCell{*magic, number, std::string(text) + (text.empty() || text.ends_with('\n') ? "" : "\n")};
  }
  return std::nullopt;
}

// Colab and Kaggle run a notebook in these folders.
std::string relative_name(std::string name) {
  for (const std::string_view folder : {"/content/", "/kaggle/working/"}) {
    if (name.starts_with(folder)) name.erase(0, folder.size());
  }
  return fs::path(name).lexically_normal();
}

// In any other file, such as a Makefile, a marker would not be a comment.
bool takes_markers(const std::string& name) {
  return contains(" .cu .cuh .c .cc .cpp .cxx .h .hh .hpp .inl .inc ",
                  " " + lower_case(fs::path(name).extension().string()) + " ");
}

}  // namespace

std::vector<CellFile> files_in_notebook(const std::string& name, std::string_view bytes) {
  std::map<std::string, CellFile> files;
  int number = 0;
  for (const std::string& text : cell_texts(bytes)) {
    ++number;
    const std::optional<SourceCell> cell = source_cell(text);
    if (!cell) continue;
    const std::string file_name =
        cell->magic.file.empty() ? fmt::format("cell{}.cu", number) : relative_name(cell->magic.file);
    CellFile& file = files[file_name];
    file = {file_name, cell->magic.appends ? std::move(file.content) : "", number};
    if (takes_markers(file_name))
      file.content += cell_marker(name, number) + std::string(cell->magic_line, '\n');
    file.content += cell->body;
  }
  std::vector<CellFile> list;
  list.reserve(files.size());
  for (auto& file : files) list.push_back(std::move(file.second));
  std::ranges::sort(list, {}, &CellFile::cell);
  return list;
}

std::map<std::string, std::string> reference_in_notebook(const std::string& name, std::string_view bytes,
                                                         const std::vector<std::string>& submit) {
  std::map<std::string, std::string> named;
  std::map<std::string, std::string> sources;
  for (const CellFile& file : files_in_notebook(name, bytes)) {
    const fs::path base = fs::path(file.name).filename();
    const auto has_its_name = [&](const std::string& path) { return fs::path(path).filename() == base; };
    if (std::ranges::any_of(submit, has_its_name)) named[base] = file.content;
    if (takes_markers(file.name)) sources[base] = file.content;
  }
  if (sources.empty())
    throw InputError("no cell of the notebook starts with %%writefile NAME.cu, %%cuda or %%cu");
  return named.empty() ? sources : named;
}

std::string without_outputs(std::string_view bytes) {
  NotebookJson cells = NotebookJson::array();
  for (const std::string& text : cell_texts(bytes))
    cells.push_back(source_cell(text) ? NotebookJson{{"cell_type", "code"}, {"source", text}}
                                      : NotebookJson::object());
  return NotebookJson{{"cells", std::move(cells)}}.dump();
}

}  // namespace warpgrade
