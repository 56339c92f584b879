// Drafts `program` and `cases` from an assignment's build files, its data and what its code prints.
#include <algorithm>
#include <regex>
#include <set>

#include <fmt/format.h>

#include "authoring/draft/build_files.hpp"
#include "authoring/draft/entry_choice.hpp"
#include "authoring/draft/shape_draft.hpp"
#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "task/course_files.hpp"

namespace warpgrade::draft {
namespace {

using Texts = std::vector<std::string>;

// Each line of each string literal.
Texts printed_lines(const std::vector<const Outline*>& files) {
  constexpr std::size_t longest = 200;
  Texts lines;
  for (const Outline* file : files) {
    for (const std::string& token : file->tokens) {
      if (!token.starts_with('"') || token.size() < 3 || token.size() > longest) continue;
      for (const std::string& line : split(replace_all(token.substr(1, token.size() - 2), "\\n", "\n"), '\n'))
        lines.emplace_back(trim(replace_all(line, "\\t", " ")));
    }
  }
  return lines;
}

// A regular expression for a line that printf makes from this format.
std::string pattern_for(const std::string& format) {
  static const std::regex special(R"([.^$|()\[\]{}*+?\\])");
  static const std::regex conversion(R"( *%[-\\+ #0-9.*]*[hlzL]*[a-zA-Z] *)");
  return std::regex_replace(std::regex_replace(format, special, R"(\$&)"), conversion, ".*");
}

std::optional<std::string> verdict_pattern(const Texts& lines) {
  static const std::regex success(
      R"(\b(pass(ed)?|accepted|correct|success(ful)?|solved|all good|match(es)?)\b)", std::regex::icase);
  static const std::regex other(R"(\b(not|no|fail(ed)?|error|usage|expected|should|must)\b|n't)",
                                std::regex::icase);
  const auto found = std::ranges::find_if(lines, [](const std::string& line) {
    return std::regex_search(line, success) && !std::regex_search(line, other);
  });
  // The word boundary keeps "incorrect" from matching "correct".
  if (found == lines.end()) return std::nullopt;
  return (std::isalpha(static_cast<unsigned char>(found->front())) != 0 ? "\\b" : "") + pattern_for(*found);
}

Texts timing_patterns(const Texts& lines) {
  static const std::regex timing(
      R"(\b(time|timer|timing|elapsed|took|speed-?up|ms|msec|us|ns|secs?|seconds|GB/s|GFLOPS?)\b|%[0-9.]*[fg] ?s\b)",
      std::regex::icase);
  std::set<std::string> patterns;
  for (const std::string& line : lines) {
    if (std::regex_search(line, timing))
      patterns.insert((line.size() <= 3 ? "[0-9] ?" : "") + pattern_for(line));
  }
  return {patterns.begin(), patterns.end()};
}

// Those that the code opens for writing under a fixed name.
Texts written_files(const std::vector<const Outline*>& files) {
  std::set<std::string> names;
  for (const Outline* file : files) {
    const Tokens& tokens = file->tokens;
    for (std::size_t at = 2; at + 2 < tokens.size(); ++at) {
      if (!tokens[at].starts_with('"') || tokens[at - 1] != "(") continue;
      if ((tokens[at - 2] == "fopen" && tokens[at + 2].starts_with("\"w")) ||
          (at > 2 && tokens[at - 3] == "ofstream"))
        names.insert(tokens[at].substr(1, tokens[at].size() - 2));
    }
  }
  return {names.begin(), names.end()};
}

// For a program that no script runs: each file that looks like an input makes a case.
std::vector<Invocation> invocations_from_data(const Assignment& assignment, const Function& main) {
  const bool takes_arguments = main.parameters.size() > 1 && mentions(main.body, main.parameters[1]);
  std::map<std::string, Invocation> by_set;
  for (const auto& file : assignment.course.files) {
    const fs::path path = file.first;
    const std::string name = lower_case(path.filename().string());
    if (is_source_file(name) || !(name.ends_with(".in") || name.starts_with("in"))) continue;
    // Numbered folders hold a data set each, and elsewhere each file is one.
    Invocation& invocation =
        by_set[is_digits(path.parent_path().filename().string()) ? path.parent_path() : path];
    if (takes_arguments) invocation.arguments.push_back(path);
    if (!takes_arguments) invocation.input_file = path;
  }
  std::vector<Invocation> invocations;
  invocations.reserve(by_set.size());
  for (auto& set : by_set) invocations.push_back(std::move(set.second));
  return invocations;
}

std::vector<Invocation> choose_invocations(const Assignment& assignment, const Function& main,
                                           const std::string& program, Notes& notes) {
  Texts scripts;
  for (const auto& [name, content] : assignment.course.files) {
    if (is_build_script(name)) scripts.push_back(content);
  }
  const Sources& course = assignment.course.files;
  std::vector<Invocation> invocations = find_invocations(scripts, program, course);
  if (invocations.empty())
    invocations = find_invocations({assignment.statement.value_or("")}, program, course);
  if (!invocations.empty()) {
    notes.guesses.emplace_back("The cases are the runs that the assignment's own files show.");
  } else {
    invocations = invocations_from_data(assignment, main);
    notes.to_do.emplace_back(
        "Give each case its 'arguments', 'stdin' or 'data': no file shows how the program is run.");
  }
  if (invocations.empty()) invocations.emplace_back();
  notes.to_do.emplace_back("Add a case with 'hidden: true'. Keep every case small enough to simulate.");
  return invocations;
}

std::string program_cases(const std::vector<Invocation>& invocations) {
  std::string text = "\ncases:\n";
  for (std::size_t index = 0; index < invocations.size(); ++index) {
    const Invocation& invocation = invocations[index];
    Texts keys;
    if (!invocation.arguments.empty()) keys.push_back("arguments: " + yaml_list(invocation.arguments));
    if (!invocation.input_file.empty())
      keys.push_back("stdin: " + yaml_text("file(support/" + invocation.input_file + ")"));
    text += fmt::format("  run{}: {{{}}}\n", index + 1, fmt::join(keys, ", "));
  }
  return text;
}

std::string comparison_keys(const Assignment& assignment, Notes& notes) {
  if (const auto verdict = verdict_pattern(printed_lines(assignment.course.outlines()))) {
    notes.guesses.emplace_back(
        "The course's code judges the result, and 'expect' is the line that it prints on success. A student "
        "could "
        "print that line too.");
    return fmt::format("  expect: {}\n", yaml_text(*verdict));
  }
  const std::vector<const Outline*> files = all_outlines(assignment);
  std::string text = "  compare: numbers\n  relative_tolerance: 1e-4\n";
  notes.guesses.emplace_back("The numbers that the program prints are compared with the solution's.");
  if (const Texts outputs = written_files(files); !outputs.empty()) {
    text += fmt::format("  outputs: {}\n", yaml_list(outputs));
    notes.guesses.push_back(fmt::format("So are those in {}, which it writes.", fmt::join(outputs, " and ")));
  }
  if (const Texts timings = timing_patterns(printed_lines(files)); !timings.empty()) {
    text += fmt::format("  ignore: {}\n", yaml_list(timings));
    notes.guesses.emplace_back("The lines under 'ignore' hold times, which differ from run to run.");
  }
  return text;
}

}  // namespace

ShapeDraft draft_program(const Assignment& assignment, const std::string& submitted, Notes& notes) {
  const Function* own_main = assignment.solution.function("main");
  const Function* main = own_main != nullptr ? own_main : assignment.course.function("main");
  if (main == nullptr) {
    throw InputError(
        "there is no main, and no single function or kernel that the grader could call; add the course's "
        "driver "
        "to the folder, or name one file with --solution");
  }
  notes.guesses.emplace_back(own_main != nullptr
                                 ? "Students write a whole program."
                                 : "Students' code is built with the course's driver, which has main.");
  const std::optional<CourseBuild> build =
      find_build(assignment.course.files, assignment.solution.files.begin()->first, submitted);
  ShapeDraft draft{.keys = "program:\n", .support = assignment.course.files};
  if (build) {
    draft.keys += fmt::format("  build: {}\n  command: {}\n", yaml_text(build->command),
                              yaml_text("./" + build->program));
    notes.guesses.push_back(fmt::format("'{}' builds it, and makes {}.", build->command, build->program));
  } else {
    // All sources are then linked into one program, which can have only one main.
    for (const auto& [name, code] : assignment.course.code) {
      if (code.function("main") != nullptr && code.function("main") != main) draft.support.erase(name);
    }
  }
  draft.keys += comparison_keys(assignment, notes);
  const std::vector<Invocation> invocations =
      choose_invocations(assignment, *main, build ? build->program : "", notes);
  draft.keys += program_cases(invocations);
  // Scripts tend to go from the smallest input to the largest.
  draft.main_case = fmt::format("run{}", invocations.size() / 2 + 1);
  return draft;
}

}  // namespace warpgrade::draft
