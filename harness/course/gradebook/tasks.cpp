// Tasks and their releases.
#include <algorithm>

#include "course/gradebook/gradebook.hpp"
#include "course/gradebook/query.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {

std::vector<TaskRecord> Gradebook::tasks() {
  std::vector<TaskRecord> tasks;
  guarded([&] {
    Query row(*database_,
              "SELECT name, title, max, policy, released_at, released_by, policy_format, policy_key, "
              "task_hash, seed_digest, retired_at, "
              "EXISTS (SELECT 1 FROM attempts WHERE task = name) AND NOT EXISTS (SELECT 1 FROM attempts "
              "WHERE task = name AND corrects IS NULL AND id NOT IN withdrawn_attempts) AND NOT EXISTS "
              "(SELECT 1 FROM adjustments WHERE task = name AND action = 'score') "
              "FROM tasks ORDER BY name");
    while (row.executeStep()) {
      tasks.push_back({row.text(0), row.text(1), row.real(2), row.text(3), row.text(4), row.text(5),
                       static_cast<PolicyFormat>(row.integer(6)), row.text(7), row.text(8), row.text(9),
                       row.text(10), row.integer(11) != 0});
    }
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
          "INSERT INTO tasks (name, title, max, policy, policy_format, policy_key, task_hash, seed_digest) "
          "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (name) DO UPDATE "
          "SET (title, max, policy, policy_format, policy_key, task_hash, seed_digest, retired_at) = "
          "(?2, ?3, ?4, ?5, ?6, ?7, ?8, '')",
          task.name, task.title, task.max, task.policy, static_cast<int>(task.policy_format), task.policy_key,
          task.task_hash, task.seed_digest)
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

std::map<StudentId, unsigned> Gradebook::spent_late_days(const std::string& task) {
  std::map<StudentId, unsigned> days;
  guarded([&] {
    Query row(*database_, "SELECT student_id, days FROM spent_late_days WHERE task = ?", task);
    while (row.executeStep()) days[row.integer(0)] = static_cast<unsigned>(row.integer(1));
  });
  return days;
}

void Gradebook::set_spent_late_days(const std::string& task, const std::map<StudentId, unsigned>& days) {
  change([&] {
    Query(*database_, "DELETE FROM spent_late_days WHERE task = ?", task).exec();
    for (const auto& [student, count] : days)
      Query(*database_, "INSERT INTO spent_late_days VALUES (?, ?, ?)", task, student, count).exec();
  });
}

void Gradebook::set_retired(const std::string& task, bool is_retired) {
  change([&] {
    Query(*database_,
          "UPDATE tasks SET retired_at = iif(?, strftime('%Y-%m-%dT%H:%M:%SZ', 'now'), '') WHERE name = ?",
          static_cast<int>(is_retired), task)
        .exec();
  });
}

void Gradebook::rename_task(const std::string& old_name, const std::string& new_name) {
  static const std::string script =
#include "course/gradebook/sql/rename_task.sql.inc"
      ;
  change([&] {
    // One statement at a time, so that the names are bound and never pasted into SQL.
    for (const std::string& sql : split(trim(script), ';')) {
      if (sql.empty()) continue;
      Query statement(*database_, sql.c_str());
      if (statement.getIndex(":old") > 0) statement.bind(":old", old_name);
      statement.bind(":new", new_name);
      statement.exec();
    }
  });
}

}  // namespace warpgrade
