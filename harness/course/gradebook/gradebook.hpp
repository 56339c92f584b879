// The gradebook: students, attempts with their sources, gradings with their evidence, and staff's decisions,
// in one SQLite file.
#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "course/gradebook/records.hpp"
#include "task/task.hpp"

namespace SQLite {
class Database;
}

namespace warpgrade {

std::string source_hash(const Sources& sources);

// Safe to use from several threads and processes. Throws InputError for a file that cannot be a gradebook,
// and GraderFault if it cannot be read or written.
class Gradebook {
 public:
  // `pretend` stands in an empty one, and makes no file.
  enum class IfMissing : std::uint8_t { create, fail, pretend };

  Gradebook(const fs::path& file, IfMissing if_missing);
  Gradebook(const Gradebook&) = delete;
  Gradebook& operator=(const Gradebook&) = delete;
  ~Gradebook();

  const fs::path& file() const { return file_; }

  // All that `action` stores is kept, or nothing; meanwhile no other writer gets in. These may nest.
  void change(const std::function<void()>& action);
  // The same, but nothing is kept.
  void dry_run(const std::function<void()>& action);

  // students.cpp
  Directory directory();
  // The directory must have been read in the same change.
  void save(const Directory& directory);

  // tasks.cpp
  std::vector<TaskRecord> tasks();
  std::optional<TaskRecord> task(const std::string& name);
  // Leaves its release as it is, and brings it back if it was retired.
  void save(const TaskRecord& task);
  void release(const std::string& task, const std::string& who,
               const std::map<StudentId, ReleasedMark>& marks);
  std::map<StudentId, ReleasedMark> released_marks(const std::string& task);
  // What a released task has taken from the students' budgets.
  std::map<StudentId, unsigned> spent_late_days(const std::string& task);
  void set_spent_late_days(const std::string& task, const std::map<StudentId, unsigned>& days);
  void set_retired(const std::string& task, bool is_retired);
  // If the new name is taken, the two tasks become one.
  void rename_task(const std::string& old_name, const std::string& new_name);

  // downloads.cpp
  // Oldest first.
  std::vector<DownloadRecord> downloads(const std::string& task);
  void add_download(const std::string& task, const DownloadRecord& download);
  void set_withdrawn(const DownloadRecord& download, bool is_withdrawn);

  // moves.cpp
  // Empty unless a grade of the task has begun and not finished.
  std::string baseline(const std::string& task);
  void set_baseline(const std::string& task, const std::string& text);
  void add_move(const std::string& task, StudentId student, const std::string& description);
  std::vector<RecordedMove> moves(const std::string& task, StudentId student);

  // attempts.cpp. A `student` of 0 is everybody.
  // Without their gradings, oldest first.
  std::vector<Attempt> attempts(const std::string& task, StudentId student = 0);
  std::map<StudentId, Record> records(const std::string& task, StudentId student = 0);
  Attempt add_attempt(const std::string& task, StudentId student, const Sources& sources,
                      const Arrival& arrival, AttemptId corrects = 0);
  void set_arrival(AttemptId attempt, const Arrival& arrival);
  Sources sources_of(AttemptId attempt);
  void add_adjustment(const std::string& task, const Adjustment& adjustment);

  // gradings.cpp
  // Returns false, and adds nothing, if the attempt's latest grading says the same.
  bool record(AttemptId attempt, const Evidence& evidence, const Result& result);
  std::optional<Evidence> evidence_of(AttemptId attempt);
  // The latest for these sources, whoever handed them in.
  std::optional<Evidence> evidence_for(const std::string& task, const std::string& source_hash);
  // Of the attempts' latest results, the oldest for each task hash and maximum. Far quicker than `records`.
  std::vector<Result> sample_results(const std::string& task);
  // Oldest first.
  std::vector<Grading> history(const std::string& task, StudentId student);

 private:
  void guarded(const std::function<void()>& action);
  void transact(const std::function<void()>& action, bool keep);

  fs::path file_;
  std::recursive_mutex mutex_;
  bool in_transaction_ = false;
  std::unique_ptr<SQLite::Database> database_;
};

}  // namespace warpgrade
