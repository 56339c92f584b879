// Spends each student's budget of late days on the tasks, in the order of their deadlines.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "course/roster/directory.hpp"

namespace warpgrade {

class CourseMarks;

// A released task keeps the days that it had at its release, so that nothing elsewhere can move its marks.
// The other tasks share what is left.
class LateDayLedger {
 public:
  LateDayLedger() = default;
  // A `student` of 0 is everybody. The task `reopened` is treated as if it were not released.
  explicit LateDayLedger(const CourseMarks& course, StudentId student = 0, const std::string& reopened = "");

  // How many days the task may take.
  unsigned allowance(const std::string& task, StudentId student) const;
  std::map<StudentId, unsigned> allowances(const std::string& task) const;
  // Nothing if the course has no budget.
  std::optional<unsigned> left(StudentId student) const;

 private:
  unsigned budget_ = 0;
  std::map<std::string, std::map<StudentId, unsigned>> allowances_;
  std::map<StudentId, unsigned> spent_;
};

}  // namespace warpgrade
