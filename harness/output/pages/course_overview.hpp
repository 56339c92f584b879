// Renders the staff page for the whole course: totals, tasks, the commonest causes, and whom to look at.
#pragma once

#include "output/pages/staff_tables.hpp"

namespace warpgrade {

// Takes the tasks one after the other and keeps only a summary of each, so that a large course fits in
// memory.
class CourseOverview {
 public:
  explicit CourseOverview(CoursePolicy policy) : totals_(std::move(policy)) {}

  // The task's pages are in `folder`, beside the overview, and `links` are relative to that folder.
  void add(const TaskMarks& task, const std::string& folder, StudentLinks links);
  std::string render() const;

 private:
  struct TaskSummary {
    std::string name;
    std::string link;
    StudentLinks links;
    std::map<StudentId, double> assessed;       // points
    std::map<FindingKind, std::size_t> causes;  // how many students have each
    std::size_t handed_in = 0;
    std::size_t expected = 0;  // those who are not excused
    std::size_t pending = 0;
  };

  std::vector<PageView> cause_rows() const;
  PageView student_row(const Total& total) const;

  Totals totals_;
  std::vector<TaskSummary> tasks_;
  PageView view_;  // the lists to which each task adds its rows
};

}  // namespace warpgrade
