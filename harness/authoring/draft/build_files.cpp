#include "authoring/draft/build_files.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <iterator>
#include <regex>
#include <set>
#include <sstream>

#include <fmt/format.h>

#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::draft {
namespace {

using Words = std::vector<std::string>;

// std::regex recurses for every character, so it gets no longer line than this.
constexpr std::size_t longest_script_line = 1000;

Words words_in(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

Words logical_lines(const std::string& text) {
  Words lines = split(replace_all(decode_text(text), "\\\n", " "), '\n');
  std::erase_if(lines, [](const std::string& line) { return line.size() > longest_script_line; });
  return lines;
}

struct Makefile {
  std::map<std::string, std::string> variables;
  std::vector<std::pair<std::string, Words>> rules;  // each target, with its prerequisites

  explicit Makefile(const std::string& text) {
    static const std::regex assignment(R"(^(\w+) *[:?]?= *([^#]*).*)");
    static const std::regex rule(R"(^([^\s.%#:=][^:=%]*):([^=#;]*)([#;].*)?)");
    for (const std::string& line : logical_lines(text)) {
      if (std::smatch parts; std::regex_match(line, parts, assignment)) {
        variables[parts[1]] = expand(std::string(trim(parts.str(2))));
      } else if (std::regex_match(line, parts, rule)) {
        for (const std::string& target : words_in(expand(parts[1])))
          rules.emplace_back(target, words_in(expand(parts[2])));
      }
    }
  }

  std::string expand(std::string text) const {
    for (const auto& [name, value] : variables) {
      if (value.size() > longest_script_line || text.size() > 100 * longest_script_line) continue;
      text = replace_all(replace_all(text, fmt::format("$({})", name), value), fmt::format("${{{}}}", name),
                         value);
    }
    return text;
  }

  // The first target that is made from sources or objects.
  std::string program() const {
    const auto is_code = [](const std::string& name) {
      return contains(name, ".c") || name.ends_with(".o") || contains(name, "$");
    };
    for (const auto& [target, prerequisites] : rules) {
      if (!target.ends_with(".o") && !target.ends_with(".a") && !contains(target, "$") &&
          std::ranges::any_of(prerequisites, is_code))
        return target;
    }
    return "";
  }
};

bool takes_file(const std::string& text, const std::string& name) {
  const fs::path file = fs::path(name).filename();
  return contains(text, file.string()) || contains(text, file.stem().string() + ".o") ||
         contains(text, "*.cu");
}

std::optional<CourseBuild> build_with_make(const std::string& text, const std::string& solution,
                                           const std::string& submitted) {
  const Makefile makefile(text);
  const std::string program = makefile.program();
  if (program.empty()) return std::nullopt;
  const std::string goal = makefile.rules.front().first == program ? "make" : "make " + program;
  if (submitted.empty() || takes_file(text, submitted)) return CourseBuild{goal, program};
  for (const auto& [name, value] : makefile.variables) {
    if (value == solution) return CourseBuild{fmt::format("{} {}={}", goal, name, submitted), program};
  }
  return std::nullopt;
}

std::optional<CourseBuild> build_with_cmake(const std::string& text, const std::string& submitted) {
  const auto first_argument = [&](const char* command) {
    const std::size_t start = lower_case(text).find(command);
    const std::size_t open = text.find('(', start);
    const Words words = open == std::string::npos
                            ? Words()
                            : words_in(text.substr(open + 1, text.find(')', open) - open - 1));
    return words.empty() ? "" : words.front();
  };
  std::string program = first_argument("add_executable");
  if (contains(program, "PROJECT_NAME")) program = first_argument("project(");
  if (program.empty() ||
      !(submitted.empty() || takes_file(text, submitted) || contains(text, "add_subdirectory")))
    return std::nullopt;
  return CourseBuild{"cmake -B build && cmake --build build", "build/" + program};
}

// The course's files and folders that match; the word itself if it has no wildcard.
Words expand_wildcards(const std::string& word, const Sources& course) {
  if (word.find_first_of("*?") == std::string::npos) return {word};
  const std::string pattern = fs::path(word).lexically_normal();
  std::set<std::string> matches;
  for (const auto& file : course) {
    for (fs::path path = file.first; !path.empty(); path = path.parent_path()) {
      for (const std::string& name : {path.string(), path.string() + "/"}) {
        if (fnmatch(pattern.c_str(), name.c_str(), FNM_PATHNAME) == 0 &&
            (name == path || pattern.ends_with('/')))
          matches.insert(name);
      }
    }
  }
  return {matches.begin(), matches.end()};
}

std::optional<Invocation> read_invocation(const Words& words) {
  Invocation invocation;
  for (auto word = words.begin(); word != words.end() && !word->starts_with('#'); ++word) {
    if (word->starts_with('>') || word->starts_with("2>")) break;
    // It stands for a value that is not known here.
    if (word->find_first_of("$[]>") != std::string::npos) return std::nullopt;
    if (!word->starts_with('<')) {
      invocation.arguments.push_back(*word);
    } else if (word->size() > 1 || word + 1 != words.end()) {
      invocation.input_file = word->size() > 1 ? word->substr(1) : *++word;
    }
  }
  return invocation;
}

class InvocationReader {
 public:
  InvocationReader(const std::string& program, const Sources& course)
      : program_(fs::path(program).filename()), course_(course) {}

  void read(const std::string& text) {
    static const std::regex separator(R"(&&|\|\||[;|`])");
    static const std::regex dropped(R"(["']|^\s*[@-]|^\s*\$ |\bdo )");
    const Makefile makefile(text);
    for (const std::string& line : logical_lines(text)) {
      const std::string expanded =
          replace_all(makefile.expand(line), "$$", "$").substr(0, longest_script_line);
      for (const std::string& command : split(std::regex_replace(expanded, separator, ";"), ';'))
        read_command(std::regex_replace(command, dropped, ""));
    }
  }

  std::vector<Invocation> invocations;

 private:
  void read_command(const std::string& command) {
    const Words words = words_in(command);
    if (words.size() > 3 && words[0] == "for" && words[2] == "in") {
      loop_variable_ = words[1];
      loop_values_.clear();
      for (auto word = words.begin() + 3; word != words.end(); ++word)
        std::ranges::copy(expand_wildcards(*word, course_), std::back_inserter(loop_values_));
    }
    if (words.empty() || !words[0].starts_with("./")) return;
    if (program_.empty() ? fs::path(words[0]).has_extension() && words[0] != "./a.out"
                         : fs::path(words[0]).filename() != program_)
      return;
    for (const std::string& value : loop_values_.empty() ? Words{""} : loop_values_) {
      Words unrolled =
          words_in(value.empty() ? command
                                 : replace_all(replace_all(command, "${" + loop_variable_ + "}", value),
                                               "$" + loop_variable_, value));
      unrolled.erase(unrolled.begin());
      const std::optional<Invocation> invocation = read_invocation(unrolled);
      if (invocation && std::ranges::count(invocations, *invocation) == 0) invocations.push_back(*invocation);
    }
  }

  std::string program_;
  const Sources& course_;
  std::string loop_variable_;  // of the latest loop
  Words loop_values_;
};

}  // namespace

std::optional<CourseBuild> find_build(const Sources& course, const std::string& solution,
                                      const std::string& submitted) {
  for (const char* name : {"GNUmakefile", "makefile", "Makefile"}) {
    if (!course.contains(name)) continue;
    if (auto build = build_with_make(course.at(name), solution, submitted)) return build;
  }
  return course.contains("CMakeLists.txt") ? build_with_cmake(course.at("CMakeLists.txt"), submitted)
                                           : std::nullopt;
}

std::vector<Invocation> find_invocations(const std::vector<std::string>& texts, const std::string& program,
                                         const Sources& course) {
  InvocationReader reader(program, course);
  for (const std::string& text : texts) reader.read(text);
  return std::move(reader.invocations);
}

}  // namespace warpgrade::draft
