// Reads what an assignment's Makefile, CMake file and scripts say about building and running it. Nothing in
// them is executed.
#pragma once

#include <optional>

#include "task/task.hpp"

namespace warpgrade::draft {

struct CourseBuild {
  std::string command;
  std::string program;  // that it makes
};

// How the course builds a submission whose file is called `submitted`, and `solution` in the assignment's
// folder. Nothing if no build file there would take that file.
std::optional<CourseBuild> find_build(const Sources& course, const std::string& solution,
                                      const std::string& submitted);

struct Invocation {
  std::vector<std::string> arguments;
  std::string input_file;  // after '<'

  bool operator==(const Invocation&) const = default;
};

// Each different way in which the texts run ./PROGRAM, or any program if that is empty. Loops over words, or
// over the course's files, are unrolled.
std::vector<Invocation> find_invocations(const std::vector<std::string>& texts, const std::string& program,
                                         const Sources& course);

}  // namespace warpgrade::draft
