// Grades staff's corrected copy of a submission, which takes the place and the time of the attempt that
// counts.
#pragma once

#include "course/marks/changes.hpp"
#include "workflows/jobs.hpp"

namespace warpgrade {

struct CorrectionRequest {
  std::string student;  // or a team
  bool alone = false;
  std::string name;  // of the copy's file or folder
  Sources sources;
  std::string penalty;  // in points, or a percentage
  std::string who;
  std::string why;
};

// Throws InputError if the request makes no sense or the copy does not build; nothing is then stored.
std::vector<MarkChange> enter_correction(const CourseMarks& course, const Task& task,
                                         const CorrectionRequest& request, const Examiner& examine);

}  // namespace warpgrade
