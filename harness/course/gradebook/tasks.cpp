// Tasks and their releases.
#include <algorithm>

#include "course/gradebook/gradebook.hpp"
#include "course/gradebook/query.hpp"

namespace warpgrade {

std::vector<TaskRecord> Gradebook::tasks() {
  std::vector<TaskRecord> tasks;
  guarded([&] {
    for (Query row(*database_,
                   "SELECT name, title, max, policy, released_at, released_by FROM tasks ORDER BY name");
         row.executeStep();)
      tasks.push_back({row.text(0), row.text(1), row.real(2), row.text(3), row.text(4), row.text(5)});
  });
  return tasks;
}

std::optional<TaskRecord> Gradebook::task(const std::string& name) {
  const std::vector<TaskRecord> all = tasks();
  const auto found = std::ranges::find(all, name, &TaskRecord::name);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

void Gradebook::save(const TaskRecord& task) {
  change([&] {
    Query(*database_,
          "INSERT INTO tasks (name, title, max, policy) VALUES (?1, ?2, ?3, ?4) ON CONFLICT (name) DO UPDATE "
          "SET title = ?2, max = ?3, policy = ?4 WHERE (title, max, policy) != (?2, ?3, ?4)",
          task.name, task.title, task.max, task.policy)
        .exec();
  });
}

void Gradebook::release(const std::string& task, const std::string& who,
                        const std::map<StudentId, ReleasedMark>& marks) {
  change([&] {
    Query(*database_,
          "UPDATE tasks SET released_at = strftime('%Y-%m-%dT%H:%M:%SZ', 'now'), released_by = ? WHERE name "
          "= ?",
          who, task)
        .exec();
    Query(*database_, "DELETE FROM released_marks WHERE task = ?", task).exec();
    for (const auto& [student, mark] : marks) {
      Query(*database_, "INSERT INTO released_marks VALUES (?, ?, ?, ?, ?, ?)", task, student, mark.status,
            mark.score, mark.bonus, mark.comments)
          .exec();
    }
  });
}

std::map<StudentId, ReleasedMark> Gradebook::released_marks(const std::string& task) {
  std::map<StudentId, ReleasedMark> marks;
  guarded([&] {
    for (Query row(*database_,
                   "SELECT student_id, status, score, bonus, comments FROM released_marks WHERE task = ?",
                   task);
         row.executeStep();)
      marks[row.integer(0)] = {row.text(1), row.real(2), row.real(3), row.text(4)};
  });
  return marks;
}

}  // namespace warpgrade
