#include "output/pages/site.hpp"

#include <fmt/format.h>

#include "output/pages/staff_pages.hpp"
#include "output/pages/student_page.hpp"
#include "output/terminal/wording.hpp"
#include "system/parallel.hpp"

namespace warpgrade {
namespace {

void write_task_pages(const CourseMarks& course, const TaskMarks& task, const fs::path& folder,
                      const PageRules& rules) {
  FileNames names;
  std::map<StudentId, std::string> links;
  for (const Mark& mark : task.marks) links[mark.student->number];
  // In the order the students became known, so that a new namesake does not take over a page's address.
  for (auto& [student, link] : links)
    link = fmt::format("students/{}.html", names.name_for(course.directory().at(student).handle));
  run_in_parallel(task.marks.size(), rules.threads, [&](std::size_t index) {
    const Mark& mark = task.marks[index];
    write_file(folder / links.at(mark.student->number), page_of(course, task.task, task.policy, mark, rules));
  });
  write_file(folder / "index.html", render_task_page(task, links));
}

}  // namespace

std::string page_of(const CourseMarks& course, const TaskRecord& task, const TaskPolicy& policy,
                    const Mark& mark, const PageRules& rules) {
  Gradebook& gradebook = course.gradebook();
  // What is withheld may be a mix-up with somebody else's work.
  const Sources sources = mark.graded_at.empty() ? Sources() : gradebook.sources_of(mark.graded_attempt);
  return render_student_page({task.title, mark, policy, sources,
                              gradebook.evidence_of(mark.graded_attempt).value_or(Evidence()),
                              rules.reveals_hidden});
}

fs::path write_site(const CourseMarks& course, const std::string& task, const fs::path& folder,
                    const PageRules& rules) {
  FileNames names;
  Totals totals(course.course_policy());
  std::vector<std::string> links;
  for (const TaskRecord& one : task.empty() ? course.tasks() : std::vector{course.task(task)}) {
    const std::string name = names.name_for(one.name);
    const TaskMarks marks = course.marks_for(one.name);
    write_task_pages(course, marks, folder / name, rules);
    totals.add(marks);
    links.push_back(name + "/index.html");
  }
  if (!task.empty()) return folder / links.front();
  write_file(folder / "index.html", render_course_page(totals, links));
  return folder / "index.html";
}

}  // namespace warpgrade
