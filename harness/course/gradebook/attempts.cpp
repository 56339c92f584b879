// Attempts, their sources, and adjustments.
#include <algorithm>
#include <array>
#include <limits>

#include "course/gradebook/gradebook.hpp"
#include "course/gradebook/query.hpp"
#include "judge/scoring/result_json.hpp"
#include "system/errors.hpp"

namespace warpgrade {
namespace {

constexpr auto action_names =
    std::to_array<std::string_view>({"score", "add", "criterion", "extend", "late_days", "excuse", "comment",
                                     "settle", "attempt", "correction", "undo", "regrade", "withdraw"});
static_assert(action_names.size() == static_cast<std::size_t>(Action::withdraw) + 1);

Action action_named(const std::string& name) {
  const auto* found = std::ranges::find(action_names, name);
  if (found == action_names.end())
    throw GraderFault("the gradebook holds an adjustment of the unknown kind " + name);
  return static_cast<Action>(found - action_names.begin());
}

std::optional<Moment> stored_moment(const std::string& text) {
  return text.empty() ? std::nullopt : moment_in(text);
}

std::string text_to_store(const std::optional<Moment>& moment) {
  return moment ? to_text(*moment) : "";
}

// The end of the range of students that starts at `student`.
StudentId last_of(StudentId student) {
  return student == 0 ? std::numeric_limits<StudentId>::max() : student;
}

}  // namespace

std::string_view name_of(Action action) {
  return action_names.at(static_cast<std::size_t>(action));
}

std::vector<Attempt> Gradebook::attempts(const std::string& task, StudentId student) {
  std::vector<Attempt> attempts;
  guarded([&] {
    Query row(*database_,
              "SELECT id, student_id, number, source_hash, origin, handed_in, marked_late, upload, team, "
              "problem, corrects, platform_time, id IN withdrawn_attempts "
              "FROM attempts WHERE task = ? AND student_id BETWEEN ? AND ? ORDER BY student_id, number",
              task, student, last_of(student));
    while (row.executeStep()) {
      attempts.push_back({row.integer(0),
                          row.integer(1),
                          static_cast<unsigned>(row.integer(2)),
                          row.text(3),
                          {row.text(4), stored_moment(row.text(5)), row.integer(6) != 0, row.integer(7),
                           row.text(8), row.text(9), stored_moment(row.text(11))},
                          row.integer(10),
                          std::nullopt,
                          row.integer(12) != 0});
    }
  });
  return attempts;
}

std::map<StudentId, Record> Gradebook::records(const std::string& task, StudentId student) {
  std::map<StudentId, Record> records;
  guarded([&] {
    // While this statement is open, everything is read in one state.
    Query snapshot(*database_, "SELECT count(*) FROM tasks");
    snapshot.executeStep();
    Query latest(*database_,
                 "SELECT graded_at, result FROM gradings WHERE attempt_id = ? ORDER BY id DESC LIMIT 1");
    for (Attempt& attempt : attempts(task, student)) {
      latest.reset();
      latest.bind(1, attempt.id);
      if (latest.executeStep())
        attempt.grading = {attempt.number, latest.text(0), decode_result(latest.text(1))};
      records[attempt.student].attempts.push_back(std::move(attempt));
    }
    Query row(*database_,
              "SELECT action, value, subject, attempt_id, who, why, student_id, id, made_at, out_of, "
              "newest_attempt FROM adjustments WHERE task = ? AND student_id BETWEEN ? AND ? ORDER BY id",
              task, student, last_of(student));
    while (row.executeStep()) {
      records[row.integer(6)].adjustments.push_back(
          {action_named(row.text(0)), row.text(1), row.text(2), row.integer(3), row.text(4), row.text(5),
           row.integer(6), row.integer(7), row.text(8), row.real(9), row.integer(10)});
    }
  });
  return records;
}

Attempt Gradebook::add_attempt(const std::string& task, StudentId student, const Sources& sources,
                               const Arrival& arrival, AttemptId corrects) {
  Attempt attempt{0, student, 0, source_hash(sources), arrival, corrects};
  change([&] {
    Query earlier(*database_, "SELECT count(*) FROM attempts WHERE task = ? AND student_id = ?", task,
                  student);
    earlier.executeStep();
    attempt.number = earlier.integer(0) + 1;
    Query(*database_,
          "INSERT INTO attempts (task, student_id, number, source_hash, corrects) VALUES (?, ?, ?, ?, "
          "nullif(?, 0))",
          task, student, attempt.number, attempt.source_hash, corrects)
        .exec();
    attempt.id = database_->getLastInsertRowid();
    set_arrival(attempt.id, arrival);
    for (const auto& [name, content] : sources) {
      Query insert(*database_, "INSERT INTO files (attempt_id, name, content) VALUES (?, ?, ?)", attempt.id,
                   name);
      insert.bind(3, static_cast<const void*>(content.data()), static_cast<int>(content.size()));
      insert.exec();
    }
  });
  return attempt;
}

void Gradebook::set_arrival(AttemptId attempt, const Arrival& arrival) {
  change([&] {
    Query(
        *database_,
        "UPDATE attempts SET origin = ?, handed_in = ?, marked_late = ?, upload = ?, team = ?, problem = ?, "
        "platform_time = ? WHERE id = ?",
        arrival.origin, text_to_store(arrival.time), static_cast<int>(arrival.marked_late), arrival.upload,
        arrival.team, arrival.problem, text_to_store(arrival.platform_time), attempt)
        .exec();
  });
}

Sources Gradebook::sources_of(AttemptId attempt) {
  Sources sources;
  guarded([&] {
    for (Query row(*database_, "SELECT name, content FROM files WHERE attempt_id = ?", attempt);
         row.executeStep();)
      sources[row.text(0)] = row.text(1);
  });
  return sources;
}

void Gradebook::add_adjustment(const std::string& task, const Adjustment& adjustment) {
  change([&] {
    Query(*database_,
          "INSERT INTO adjustments (task, student_id, action, subject, value, attempt_id, who, why, out_of, "
          "newest_attempt) VALUES (?1, ?2, ?3, ?4, ?5, nullif(?6, 0), ?7, ?8, ?9, "
          "(SELECT coalesce(max(id), 0) FROM attempts WHERE task = ?1 AND student_id = ?2))",
          task, adjustment.student, std::string(name_of(adjustment.action)), adjustment.subject,
          adjustment.value, adjustment.attempt, adjustment.who, adjustment.why, adjustment.out_of)
        .exec();
  });
}

}  // namespace warpgrade
