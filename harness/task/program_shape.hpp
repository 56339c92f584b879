// The shape in which students write a whole program: how it is built, what it is given, and how its output is
// compared.
#pragma once

#include "task/line_pattern.hpp"
#include "task/task.hpp"

namespace warpgrade {

class Digest;

struct ProgramInput {
  // "{name}" in these three stands for a size's or a buffer's values.
  std::vector<std::string> arguments;
  std::string standard_input;
  Sources files;
  // These come from files, and stay as they are.
  Sources data;
  std::optional<std::string> input_data;  // replaces standard_input
};

enum class CompareAs : std::uint8_t { numbers, text, bytes };

struct ProgramShape {
  std::string build;    // the course's shell command; empty if warpgrade compiles and links all sources
  std::string command;  // the program that it makes
  std::vector<std::string> outputs;  // files that are compared beside standard output
  CompareAs comparison = CompareAs::numbers;
  std::vector<LinePattern> ignored;
  std::vector<int> ignored_positions;          // of lines of standard output: 1 is the first, and -1 the last
  std::optional<LinePattern> expected_line;    // looked for in place of comparing standard output
  std::map<std::string, ProgramInput> inputs;  // by case
};

// All that a case gives its program: the arguments, the standard input, and in `files` its own files. A size
// has become its number, and a buffer its values with spaces between them.
ProgramInput expand_input(const Task& task, const Case& test_case);

// Adds all of the shape that decides evidence, but for what evidence_hash() has always covered.
void add_shape(Digest& digest, const ProgramShape& shape);

}  // namespace warpgrade
