// Packs a task's student pages as a zip of feedback files for Moodle.
#pragma once

#include "output/pages/site.hpp"

namespace warpgrade {

struct FeedbackZip {
  std::string content;
  std::size_t pages = 0;
  std::vector<std::string>
      left_out;  // those without a number in Moodle, and groups whose members' marks differ
};
// For Moodle's "Upload multiple feedback files in a zip".
FeedbackZip moodle_feedback(const CourseMarks& course, const std::string& task, const PageRules& rules);

}  // namespace warpgrade
