// The shape in which students write a whole program: what it is given, and how its output is compared.
#pragma once

#include "task/task.hpp"

namespace warpgrade {

class Digest;

// "{name}" in any of it stands for a size's or a buffer's values.
struct ProgramInput {
  std::vector<std::string> arguments;
  std::string standard_input;
  Sources files;
};

struct ProgramShape {
  bool compares_text = false;                  // word by word, not as numbers
  std::map<std::string, ProgramInput> inputs;  // by case
};

// The case's input, in which a size has become its number, and a buffer its values with spaces between them.
ProgramInput expand_input(const Task& task, const Case& test_case);

// Adds all of the shape that decides evidence, but for what evidence_hash() has always covered.
void add_shape(Digest& digest, const ProgramShape& shape);

}  // namespace warpgrade
