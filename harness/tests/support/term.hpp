// A term that is played through the workflows, with made-up evidence in place of a compiler and a simulator.
#pragma once

#include "tests/support/classroom.hpp"
#include "workflows/grade_class.hpp"
#include "workflows/regrade.hpp"

namespace warpgrade::testing {

// What ends a grade in the middle, as a kill would: nothing after it runs.
struct Killed {};

// A source is judged by its first word: "right" earns 100 points, "careless" 70, and "broken" and "idle" 0.
// Only the kernel of "idle" touches no memory.
class Term : public Classroom {
 public:
  static const std::string policy_text;  // a deadline of 2026-03-02, and 10% for each day
  enum class Storage : std::uint8_t { file, memory };

  // Commands see only a gradebook in a file.
  explicit Term(Storage storage = Storage::file);

  void hand_in(const std::string& download, const std::string& student, const std::string& source) const;
  // `times` is rows such as "ada,2026-03-03 10:00\n".
  Intake intake(const std::string& download, const std::string& times = "") const;
  GradeOutcome grade(const std::string& download, const std::string& times = "");
  RegradeOutcome regrade_for_good(const Intake* more = nullptr);

  PolicyFile policy() const { return read_policy_file(path()); }
  Task current() const { return load_task(path() / "assignments" / task_name); }
  // As `marks`, without a command.
  std::string scores();
  Json shown(const std::string& student) const;

  Gradebook gradebook;
  std::string task_name = "scale";  // that the calls above are for
  int jobs_before_kill = -1;        // of the next grade; negative for no kill

 private:
  Examiner examiner();
};

// "ada 100/100 -> 70/100: ...", for each change, joined by "; ".
std::string lines_of_changes(const std::vector<MarkChange>& changes);

}  // namespace warpgrade::testing
