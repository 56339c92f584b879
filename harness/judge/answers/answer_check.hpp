// Judges what a back end has got from a submission against the reference's answer.
// An entry's answer is laid out as cases/layout.hpp says. For a whole program's, see program_answer.hpp.
#pragma once

#include <functional>

#include "judge/cases/execution.hpp"

namespace warpgrade {

struct EntryShape;
struct ProgramShape;

struct Comparison {
  std::uint64_t differing = 0;    // elements, numbers or words
  std::vector<Finding> findings;  // a wrong-answer for each output that differs
  std::vector<MismatchMap> mismatches;
  std::string checker_notes;
};

// The one place where an answer is called right or wrong. Safe to use from several threads.
class AnswerCheck {
 public:
  // The task's checker, if it has one, runs in that confinement.
  AnswerCheck(const Task& task, const Confinement& confinement) : task_(task), confinement_(confinement) {}

  Comparison compare(const Case& test_case, std::string_view expected, std::string_view actual,
                     unsigned variant = 0) const;
  // Takes in how the run ended, too.
  CaseRun judge(const Case& test_case, const Execution& execution, std::string_view expected) const;
  // For a run that gave no answer, for the reasons in the findings.
  CaseRun judge_failure(const Case& test_case, std::vector<Finding> findings) const;

  // Throws InputError if no submission could be held to this answer of the reference, as when a program
  // prints something else each time. `run_again` runs the reference once more.
  void require_usable(const Case& test_case, std::string_view answer,
                      const std::function<Execution()>& run_again) const;

 private:
  const Task& task_;
  const Confinement& confinement_;
};

// Within the task's tolerances: element by element, or the printed numbers or words.
Comparison compare_answers(const Task& task, const Case& test_case, std::string_view expected,
                           std::string_view actual);
Comparison compare_answers(const EntryShape& shape, const Task& task, const Case& test_case,
                           std::string_view expected, std::string_view actual);
Comparison compare_answers(const ProgramShape& shape, const Task& task, const Case& test_case,
                           std::string_view expected, std::string_view actual);

// The part of standard output that a student is shown beside the findings.
std::string output_to_show(const ProgramShape& shape, std::string standard_output);

// Those of a program's output that are compared.
std::vector<double> numbers_in(std::string_view printed);

}  // namespace warpgrade
