// The lines that say why marks moved, and the baseline that an unfinished grade compares with.
#include "course/gradebook/gradebook.hpp"
#include "course/gradebook/query.hpp"

namespace warpgrade {

std::string Gradebook::baseline(const std::string& task) {
  std::string text;
  guarded([&] {
    Query row(*database_, "SELECT baseline FROM tasks WHERE name = ?", task);
    if (row.executeStep()) text = row.text(0);
  });
  return text;
}

void Gradebook::set_baseline(const std::string& task, const std::string& text) {
  change([&] {
    Query(*database_, "UPDATE tasks SET baseline = ?1 WHERE name = ?2 AND baseline != ?1", text, task).exec();
  });
}

void Gradebook::add_move(const std::string& task, StudentId student, const std::string& description) {
  change([&] {
    Query(*database_, "INSERT INTO moves (task, student_id, description) VALUES (?, ?, ?)", task, student,
          description)
        .exec();
  });
}

std::vector<RecordedMove> Gradebook::moves(const std::string& task, StudentId student) {
  std::vector<RecordedMove> moves;
  guarded([&] {
    Query row(*database_,
              "SELECT made_at, description FROM moves WHERE task = ? AND student_id = ? ORDER BY id", task,
              student);
    while (row.executeStep()) moves.push_back({row.text(0), row.text(1)});
  });
  return moves;
}

}  // namespace warpgrade
