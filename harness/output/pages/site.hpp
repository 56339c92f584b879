// Writes a task's or a course's pages into a folder.
#pragma once

#include "course/marks/course_marks.hpp"

namespace warpgrade {

struct PageRules {
  bool reveals_hidden = false;
  unsigned threads = 1;
};

std::string page_of(const CourseMarks& course, const TaskRecord& task, const TaskPolicy& policy,
                    const Mark& mark, const PageRules& rules);

// FOLDER/TASK/index.html and FOLDER/TASK/students/, and FOLDER/index.html if `task` is empty. Returns the
// page to start from.
fs::path write_site(const CourseMarks& course, const std::string& task, const fs::path& folder,
                    const PageRules& rules);

}  // namespace warpgrade
