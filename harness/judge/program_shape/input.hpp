// Hands a case's input to a whole program and takes its answer, on either back end.
#pragma once

#include "judge/cases/execution.hpp"
#include "task/program_shape.hpp"

namespace warpgrade {

// The folder in which a program runs once. It holds a copy of the course's data and of this case's alone.
class ProgramFolder {
 public:
  ProgramFolder(const ProgramShape& shape, const Task& task, const Case& test_case);

  const fs::path& path() const { return scratch_.path(); }
  // Adds the arguments and the standard input. The command must not outlive this object.
  void give_input(Command& command) const;
  // Once the process has ended: sets the answer, or adds the finding that says why there is none.
  void take_answer(Execution& execution) const;

 private:
  const ProgramShape& shape_;
  TempFolder scratch_;
  std::vector<std::string> arguments_;
  Descriptor standard_input_;
  std::uint64_t bytes_given_ = 0;
};

}  // namespace warpgrade
