// Makes the rows and cells that the task's page and the course's overview have in common.
#pragma once

#include "course/marks/course_marks.hpp"
#include "output/pages/view.hpp"

namespace warpgrade {

// The address of each student's own page for one task, relative to the page that links to it.
using StudentLinks = std::map<StudentId, std::string>;

// The texts `student`, `ids` (shown beside the name) and `search` (every name and id, for the search box).
PageTexts student_cell(const Student& student);

// The texts `score`, `sort_key` and `tone`, which colours a score by its share of the assessed points.
PageTexts score_cell(Standing standing, double points, double assessed);

// A row for each mark that staff should look at.
std::vector<PageView> follow_up_rows(const TaskMarks& task, const StudentLinks& links);

}  // namespace warpgrade
