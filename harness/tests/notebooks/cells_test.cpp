// Which files a notebook's cells write, and where their lines came from. Nothing is compiled here.
#include <rapidcheck.h>

#include "evidence/notebook_cells.hpp"
#include "task/notebook.hpp"
#include "tests/support/notebook.hpp"

namespace warpgrade::testing {
namespace {

Sources written_by(const std::string& notebook) {
  Sources sources;
  for (const CellFile& file : files_in_notebook("lab.ipynb", notebook)) sources[file.name] = file.content;
  return sources;
}

TEST_CASE("notebook: each magic gives the file that running it would") {
  const Sources files = written_by(notebook_of(
      {"!rm -r x\n%%writefile not-first.cu\n", "%%writefile a.cu\nold",
       "#@title Kernel\n\n%%writefile /content/a.cu\r\nnew\r\n", "%%writefile -a ./a.cu\nmore",
       "%%cuda --compiler-args \"-O3\"\none", "%%cu\ntwo", "%%cuda --name b.cu --compile false\nthree",
       "%%cuda_group_save -n c.h -g shared\nfour", "%%file 'my data.txt'\n1 2", "%%bash\nnvcc a.cu"}));
  CHECK(files == Sources{{"a.cu", "// Cell 3 of lab.ipynb\n\n\nnew\n// Cell 4 of lab.ipynb\nmore\n"},
                         {"cell5.cu", "// Cell 5 of lab.ipynb\none\n"},
                         {"cell6.cu", "// Cell 6 of lab.ipynb\ntwo\n"},
                         {"b.cu", "// Cell 7 of lab.ipynb\nthree\n"},
                         {"c.h", "// Cell 8 of lab.ipynb\nfour\n"},
                         {"my data.txt", "1 2\n"}});
  CHECK(written_by(R"({"worksheets": [{"cells": [{"cell_type": "code", "input": ["%%cu\n", "x"]}]}]})")
            .contains("cell1.cu"));
  CHECK(written_by(R"({"cells": [{"cell_type": "markdown", "source": "%%cu\nx"}]})").empty());
}

TEST_CASE("notebook: a broken one is refused with its cause") {
  const std::string whole = notebook_of({"%%cu\nx"});
  const std::vector<std::pair<std::string, std::string>> broken = {
      {"", "is empty"},
      {whole.substr(0, whole.size() / 2), "ends early"},
      {"{\n\"cells\": [,]}", "not valid JSON at line 2"},
      {"<!DOCTYPE html>", "a web page"},
      {"version https://git-lfs.github.com/spec/v1", "Git LFS"},
      {"{\n<<<<<<< HEAD\n", "merge conflict"},
      {"int main() {}", "name it .cu"},
      {"[1]", "no list of 'cells'"},
      {R"({"cells": 1})", "no list of 'cells'"},
      {R"({"cells": [{}, 2]})", "cell 2 of the notebook"},
      {R"({"cells": [{"cell_type": "code", "source": [1]}]})", "cell 1 is not text"},
      {std::string(100'000, '[') + std::string(100'000, ']'), "no list of 'cells'"}};
  for (const auto& one : broken) CHECK_SAYS(error_of([&] { written_by(one.first); }), one.second);
}

TEST_CASE("notebook: every written line leads to its own line of its cell and back") {
  CHECK(rc::check([] {
    const auto magics =
        rc::gen::element<std::string>("%%writefile a.cu", "%%writefile -a a.cu", "\n#@title\n%%writefile b.h",
                                      "%%writefile b.h --append", "%%cuda", "%%cu", "print(1)");
    Words cells = *rc::gen::container<Words>(magics);
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      for (int line = *rc::gen::inRange(0, 4); line > 0; --line)
        cells[cell] += fmt::format("\nint v{}_{};", cell, line);
    }
    const Sources sources = written_by(notebook_of(cells));
    RC_ASSERT(written_by(without_outputs(notebook_of(cells))) == sources);
    const std::vector<NotebookCell> origins = notebook_cells_in(sources);
    for (const auto& [name, content] : sources) {
      for (int line = 1; line <= std::ranges::count(content, '\n'); ++line) {
        if (!line_of(content, line).starts_with("int")) continue;
        std::vector<Finding> findings = {{.file = name, .line = line}};
        place_in_notebooks(findings, origins);
        RC_ASSERT(findings[0].file == "lab.ipynb");
        RC_ASSERT(line_of(cells.at(findings[0].cell - 1), findings[0].line) == line_of(content, line));
        RC_ASSERT(place_in_sources(place_of(findings[0]), origins) == (Place{name, line}));
      }
    }
  }));
}

TEST_CASE("notebook: damage anywhere gives files or a message") {
  const std::string whole = read_file(repository("harness/tests/notebooks/halve/good.ipynb"));
  CHECK(rc::check([&] {
    std::string damaged = whole;
    const auto start = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, whole.size()));
    damaged.replace(start, *rc::gen::inRange<std::size_t>(0, 40), *rc::gen::arbitrary<std::string>());
    try {
      RC_ASSERT(written_by(damaged).size() <= 2U);
    } catch (const InputError& error) {
      RC_ASSERT(contains(error.what(), "notebook"));
    }
  }));
}

}  // namespace
}  // namespace warpgrade::testing
