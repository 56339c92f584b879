// Renders the staff page that shows how the class did on one task.
#pragma once

#include "output/pages/staff_tables.hpp"

namespace warpgrade {

// `overview_link` is the address of the course's overview, or empty if there is none.
std::string render_task_page(const TaskMarks& task, const StudentLinks& links,
                             const std::string& overview_link);

}  // namespace warpgrade
