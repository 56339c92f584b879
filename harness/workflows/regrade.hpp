// Grades every stored attempt under today's task, policy and judge, as a preview or for good. It is the only
// way in which grading moves a released mark.
#pragma once

#include "course/marks/changes.hpp"
#include "workflows/jobs.hpp"
#include "workflows/registration.hpp"

namespace warpgrade {

struct RegradeRequest {
  const Intake* intake = nullptr;  // further submissions, if there are any
  bool fresh = false;
  bool applies = false;
  std::string who;
  std::string why;
};

struct RegradeOutcome {
  std::vector<MarkChange> changes;
  std::vector<std::string> faults;  // the grader's own
  std::size_t renewed = 0;          // distinct submissions whose evidence another judge had made
};

struct RegradePorts {
  Examiner examine;
  DescribeChange describe;
  // Sees the class after a download has been entered, before a preview is rolled back.
  std::function<void(const Registration&, const TaskMarks&)> inspect;
};

// Throws InputError if the task has never been graded.
RegradeOutcome regrade(Gradebook& gradebook, const Task& task, const PolicyFile& policy,
                       const RegradeRequest& request, const RegradePorts& ports);

}  // namespace warpgrade
