#include "output/pages/staff_tables.hpp"

#include <fmt/format.h>

#include "output/pages/triage.hpp"
#include "output/terminal/wording.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {

PageTexts student_cell(const Student& student) {
  std::string search = student.name;
  std::vector<std::string> shown;
  for (const Identifier& id : student.ids) {
    search += " " + id.value;
    if ((id.kind == IdKind::id || id.kind == IdKind::login) && id.value != student.handle)
      shown.push_back(id.value);
  }
  return {{"student", student.handle}, {"ids", fmt::format("{}", fmt::join(shown, " "))}, {"search", search}};
}

PageTexts score_cell(Standing standing, double points, double assessed) {
  // table.js puts a cell without a key last in either direction. Missing work counts as nothing, so it sorts
  // beside the zeros; an excused task does not count at all.
  if (standing == Standing::excused) return {{"score", ""}, {"sort_key", ""}, {"tone", "excused"}};
  if (standing == Standing::missing) return {{"score", ""}, {"sort_key", "-1"}, {"tone", "missing"}};
  const char* tone = standing == Standing::review         ? "review"
                     : points >= rounded_points(assessed) ? "full"
                     : points >= assessed / 2             ? "partial"
                                                          : "failed";
  return {{"score", short_number(points)}, {"sort_key", short_number(points)}, {"tone", tone}};
}

std::vector<PageView> follow_up_rows(const TaskMarks& task, const StudentLinks& links) {
  std::vector<PageView> rows;
  for (const Mark& mark : task.marks) {
    const std::vector<std::string> reasons = follow_up_reasons(mark, task.policy);
    if (reasons.empty()) continue;
    PageView& row =
        rows.emplace_back(PageView{{{"student", mark.student->handle},
                                    {"link", links.at(mark.student->number)},
                                    {"kinds", fmt::format("{}", fmt::join(kinds_found(mark.result), ", "))},
                                    {"score", score_text(mark)}}});
    for (const std::string& reason : reasons) row.add("reasons", {{"reason", reason}});
  }
  return rows;
}

}  // namespace warpgrade
