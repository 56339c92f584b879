// The directory's rows.
#include "course/gradebook/gradebook.hpp"
#include "course/gradebook/query.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

void store_student(SQLite::Database& database, const Student& student) {
  Query(database,
        "INSERT INTO students (id, name, full_name, enrolled) VALUES (?1, ?2, ?3, ?4) "
        "ON CONFLICT (id) DO UPDATE SET full_name = ?3, enrolled = ?4",
        student.number, student.handle, student.name, static_cast<int>(student.enrolled))
      .exec();
  Query(database, "DELETE FROM identifiers WHERE student_id = ?", student.number).exec();
  for (const Identifier& id : student.ids) {
    Query(database, "INSERT INTO identifiers VALUES (?, ?, ?, ?)", student.number,
          std::string(name_of(id.kind)), id.value, id.task)
        .exec();
  }
  for (const auto& [task, team] : student.teams)
    Query(database, "INSERT OR REPLACE INTO teams VALUES (?, ?, ?)", student.number, task, team).exec();
}

}  // namespace

Directory Gradebook::directory() {
  std::map<StudentId, Student> students;
  guarded([&] {
    // While this statement is open, all three tables are read in one state.
    Query snapshot(*database_, "SELECT count(*) FROM students");
    snapshot.executeStep();
    for (Query row(*database_, "SELECT id, name, full_name, enrolled FROM students"); row.executeStep();)
      students[row.integer(0)] = {{row.text(2)}, row.integer(0), row.text(1), row.integer(3) != 0};
    for (Query row(*database_, "SELECT student_id, kind, value, task FROM identifiers ORDER BY rowid");
         row.executeStep();)
      students.at(row.integer(0)).ids.push_back({id_kind_named(row.text(1)), row.text(2), row.text(3)});
    for (Query row(*database_, "SELECT student_id, task, team FROM teams"); row.executeStep();)
      students.at(row.integer(0)).teams[row.text(1)] = row.text(2);
  });
  std::vector<Student> list;
  list.reserve(students.size());
  for (auto& entry : students) list.push_back(std::move(entry.second));
  return Directory(std::move(list));
}

void Gradebook::save(const Directory& directory) {
  static const std::string merge =
#include "course/gradebook/sql/merge_students.sql.inc"
      ;
  change([&] {
    // A student may be new, and have taken over an old one's attempts and handle.
    database_->exec("PRAGMA defer_foreign_keys = ON");
    for (const auto& [kept, other] : directory.merged())
      database_->exec(
          replace_all(replace_all(merge, ":kept", std::to_string(kept)), ":other", std::to_string(other)));
    for (const StudentId student : directory.changed()) store_student(*database_, directory.at(student));
  });
}

}  // namespace warpgrade
