#include "output/pages/site.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "output/pages/course_overview.hpp"
#include "output/pages/student_page.hpp"
#include "output/pages/task_page.hpp"
#include "output/terminal/wording.hpp"
#include "system/parallel.hpp"

namespace warpgrade {
namespace {

constexpr const char* index_page = "index.html";

StudentLinks write_task_pages(const CourseMarks& course, const TaskMarks& task, const fs::path& folder,
                              const PageRules& rules, bool has_overview) {
  FileNames names;
  StudentLinks links;
  for (const Mark& mark : task.marks) links[mark.student->number];
  // In the order the students became known, so that a new namesake does not take over a page's address.
  for (auto& [student, link] : links)
    link = fmt::format("students/{}.html", names.name_for(course.directory().at(student).handle));
  run_in_parallel(task.marks.size(), rules.threads, [&](std::size_t index) {
    const Mark& mark = task.marks[index];
    write_file(folder / links.at(mark.student->number), page_of(course, task.task, task.policy, mark, rules));
  });
  write_file(folder / index_page,
             render_task_page(task, links, has_overview ? fmt::format("../{}", index_page) : ""));
  return links;
}

// Those without a deadline come last.
std::vector<TaskRecord> tasks_by_deadline(const CourseMarks& course) {
  std::vector<TaskRecord> tasks = course.tasks();
  std::ranges::stable_sort(tasks, {}, [&](const TaskRecord& task) {
    const TaskPolicy policy = course.policy_of(task);
    return policy.deadline ? utc_of(*policy.deadline, policy.time_zone, Repeat::earlier) : Seconds::max();
  });
  return tasks;
}

}  // namespace

std::string page_of(const CourseMarks& course, const TaskRecord& task, const TaskPolicy& policy,
                    const Mark& mark, const PageRules& rules) {
  Gradebook& gradebook = course.gradebook();
  // Files that were not graded may be a mix-up with somebody else's work, so they are not shown.
  const Sources sources = mark.graded_at.empty() ? Sources() : gradebook.sources_of(mark.graded_attempt);
  return render_student_page(
      {task.title, mark, policy, sources, gradebook.evidence_of(mark.graded_attempt).value_or(Evidence()),
       rules.reveals_hidden, aliases_for_team_files(sources, mark, course.directory())});
}

fs::path write_site(const CourseMarks& course, const std::string& task, const fs::path& folder,
                    const PageRules& rules) {
  FileNames names;
  if (!task.empty()) {
    const fs::path task_folder = folder / names.name_for(task);
    write_task_pages(course, course.marks_for(task), task_folder, rules, fs::exists(folder / index_page));
    return task_folder / index_page;
  }
  CourseOverview overview(course.course_policy());
  std::map<std::string, std::string> folders;
  for (const TaskRecord& record : course.tasks()) folders[record.name] = names.name_for(record.name);
  for (const TaskRecord& record : tasks_by_deadline(course)) {
    const std::string& name = folders.at(record.name);
    const TaskMarks marks = course.marks_for(record.name);
    overview.add(marks, name, write_task_pages(course, marks, folder / name, rules, true));
  }
  write_file(folder / index_page, overview.render());
  return folder / index_page;
}

}  // namespace warpgrade
