// The gradebook: every attempt with its sources, and every grading with its evidence, in one SQLite file.
#pragma once

#include <memory>
#include <mutex>

#include "grading/result.hpp"
#include "task/task.hpp"

namespace SQLite {
class Database;
}

namespace warpgrade {

struct Grading {
  std::string student;
  unsigned attempt = 0;
  std::string graded_at;  // UTC, ISO 8601
  Result result;
};

// Safe to use from several threads and processes. Throws InputError for a file that cannot be a gradebook,
// and GraderFault if it cannot be read or written.
class Gradebook {
 public:
  enum class IfMissing : std::uint8_t { create, fail };

  Gradebook(const fs::path& file, IfMissing if_missing);
  Gradebook(const Gradebook&) = delete;
  Gradebook& operator=(const Gradebook&) = delete;
  ~Gradebook();

  // The latest evidence, if the student's latest attempt has these very sources.
  std::optional<Evidence> evidence_for(const std::string& task, const std::string& student,
                                       const Sources& sources);

  // Commits one submission. Other sources than the latest make a new attempt. Returns false, and adds
  // nothing, if the latest grading says the same.
  bool record(const std::string& student, const Sources& sources, const Evidence& evidence,
              const Result& result);

  // The grades that count, by task and student. All tasks if `task` is empty.
  std::vector<Grading> current(const std::string& task);
  // Oldest first.
  std::vector<Grading> history(const std::string& task, const std::string& student);
  Sources sources_of(const std::string& task, const std::string& student, unsigned attempt);
  std::vector<std::string> tasks();

 private:
  template <typename Action>
  auto guarded(Action action);

  fs::path file_;
  std::mutex mutex_;
  std::unique_ptr<SQLite::Database> database_;
};

}  // namespace warpgrade
