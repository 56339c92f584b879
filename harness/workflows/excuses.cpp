#include "workflows/excuses.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "course/marks/mark.hpp"
#include "course/roster/grade_column.hpp"

namespace warpgrade {

void record_excuses(Gradebook& gradebook, const std::string& task, const ClassSheet& sheet,
                    const std::map<std::size_t, StudentId>& students, std::vector<Remark>& remarks) {
  const Directory directory = gradebook.directory();
  for (const std::size_t row : exempt_rows(sheet, gradebook.task(task).value())) {
    const auto found = students.find(row);
    if (found == students.end() || !directory.students().contains(found->second)) continue;
    const StudentId student = found->second;
    const std::vector<Adjustment> earlier = gradebook.records(task, student)[student].adjustments;
    if (std::ranges::count(earlier, Action::excuse, &Adjustment::action) > 0) continue;
    const bool has_score = std::ranges::count(in_force(earlier), Action::score, &Adjustment::action) > 0;
    if (!has_score) {
      gradebook.add_adjustment(task, {.action = Action::excuse,
                                      .who = sheet.platform == Platform::canvas ? "Canvas" : "the platform",
                                      .why = "exempt in " + sheet.file.filename().string(),
                                      .student = student});
    }
    remarks.push_back({"", fmt::format("the sheet exempts {}; {}", directory.at(student).handle,
                                       has_score ? "it is not used, as staff's score holds"
                                                 : "it is entered as an excuse")});
  }
}

}  // namespace warpgrade
