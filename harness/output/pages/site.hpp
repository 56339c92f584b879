// A task's or a course's pages as a folder, and a task's as a zip of feedback files.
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

struct FeedbackZip {
  std::string content;
  std::size_t pages = 0;
  std::vector<std::string> left_out;  // those whom Moodle's download and worksheet have not numbered
};
// For Moodle's "Upload multiple feedback files in a zip".
FeedbackZip moodle_feedback(const CourseMarks& course, const std::string& task, const PageRules& rules);

}  // namespace warpgrade
