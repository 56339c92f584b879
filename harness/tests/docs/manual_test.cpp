#include <regex>

#include "system/locations.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

struct FencedBlock {
  std::string language;
  std::string text;
};

std::vector<FencedBlock> blocks_in(const std::string& markdown) {
  std::vector<FencedBlock> blocks;
  bool inside = false;
  for (const std::string& line : split(markdown, '\n')) {
    if (line.starts_with("```")) {
      inside = !inside;
      if (inside) blocks.push_back({line.substr(3)});
    } else if (inside) {
      blocks.back().text += line + "\n";
    }
  }
  return blocks;
}

// As GitHub makes them from the headings.
std::set<std::string> anchors_in(const std::string& markdown) {
  std::set<std::string> anchors;
  for (const std::string& line : split(markdown, '\n')) {
    if (!line.starts_with('#')) continue;
    const std::string words = std::regex_replace(lower_case(line), std::regex("^#+ |[^a-z0-9_ -]"), "");
    anchors.insert(replace_all(words, " ", "-"));
  }
  return anchors;
}

SLOW_TEST_CASE("manual: the tutorial's commands work and print what it shows") {
  const std::string divider = "--- the next block of commands ---";
  std::string script;
  Words shown;  // for each block of commands
  for (const FencedBlock& block : blocks_in(read_file(repository("docs/tutorial.md")))) {
    if (block.language == "sh") {
      script += fmt::format("{}echo '{}'\n", block.text, divider);
      shown.emplace_back();
    } else {
      REQUIRE(block.language == "text");
      shown.back() = block.text;
    }
  }
  const TempFolder folder;
  const std::string path = warpgrade_program().parent_path().string() + ":" + environment_value("PATH");
  const ProcessResult run = execute({"bash", "-e", "-c", script}, folder.path(), {"PATH=" + path});
  REQUIRE_MESSAGE(run.succeeded(), run.standard_output, run.standard_error);

  std::string_view rest = run.standard_output;
  for (const std::string& output : shown) {
    const std::size_t end = rest.find(divider);
    CHECK_SAYS(rest.substr(0, end), output);
    rest.remove_prefix(end + divider.size());
  }
  CHECK(fs::exists(folder.path() / "gpu-course/pages/saxpy/index.html"));
}

TEST_CASE("manual: every link leads to a page and a heading that exist") {
  std::vector<fs::path> pages = {repository("README.md"), repository("CONTRIBUTING.md")};
  for (const fs::directory_entry& entry : fs::directory_iterator(repository("docs"))) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  const std::regex link(R"(\]\(([^):#]*)(?:#([^)]*))?\))");
  for (const fs::path& page : pages) {
    const std::string text = read_file(page);
    for (std::sregex_iterator found(text.begin(), text.end(), link), end; found != end; ++found) {
      const fs::path target = found->length(1) == 0 ? page : page.parent_path() / found->str(1);
      const bool leads_somewhere =
          fs::exists(target) &&
          (found->length(2) == 0 || anchors_in(read_file(target)).contains(found->str(2)));
      CHECK_MESSAGE(leads_somewhere, page.filename().string(), ": ", found->str());
    }
  }
}

}  // namespace
}  // namespace warpgrade::testing
