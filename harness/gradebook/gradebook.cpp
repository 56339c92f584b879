#include "gradebook/gradebook.hpp"

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/VariadicBind.h>
#include <sqlite3.h>

#include <fmt/format.h>

#include "gradebook/schema.hpp"
#include "grading/result_json.hpp"
#include "os/errors.hpp"
#include "text/digest.hpp"

namespace warpgrade {
namespace {

constexpr int patience_milliseconds = 60'000;

class Query : public SQLite::Statement {
 public:
  template <typename... Values>
  Query(SQLite::Database& database, const char* sql, const Values&... values) : Statement(database, sql) {
    if constexpr (sizeof...(values) > 0) SQLite::bind(*this, values...);
  }

  std::string text(int column) { return getColumn(column).getString(); }
};

std::string source_hash(const Sources& sources) {
  Digest digest("sources 1");
  for (const auto& [name, content] : sources) digest.add("name", name).add("content", content);
  return digest.hex();
}

std::vector<Grading> read_gradings(Query& rows) {
  std::vector<Grading> gradings;
  while (rows.executeStep())
    gradings.push_back(
        {rows.text(0), rows.getColumn(1).getUInt(), rows.text(2), decode_result(rows.text(3))});
  return gradings;
}

std::int64_t add_attempt(SQLite::Database& database, const std::string& task, const std::string& student,
                         const Sources& sources) {
  Query(database, "INSERT OR IGNORE INTO students (name) VALUES (?)", student).exec();
  Query(database,
        "INSERT INTO attempts (student_id, task, number, source_hash) "
        "SELECT id, ?1, 1 + (SELECT count(*) FROM attempts WHERE task = ?1 AND student_id = students.id), ?3 "
        "FROM students WHERE name = ?2",
        task, student, source_hash(sources))
      .exec();
  const std::int64_t attempt = database.getLastInsertRowid();
  for (const auto& [name, content] : sources) {
    Query insert(database, "INSERT INTO files (attempt_id, name, content) VALUES (?, ?, ?)", attempt, name);
    insert.bind(3, static_cast<const void*>(content.data()), static_cast<int>(content.size()));
    insert.exec();
  }
  return attempt;
}

}  // namespace

template <typename Action>
auto Gradebook::guarded(Action action) {
  const std::scoped_lock lock(mutex_);
  try {
    return action();
  } catch (const SQLite::Exception& error) {
    const std::string message = fmt::format("cannot use the gradebook {}: {}", file_.string(), error.what());
    if (error.getErrorCode() == SQLITE_NOTADB || error.getErrorCode() == SQLITE_CANTOPEN)
      throw InputError(message);
    throw GraderFault(message);
  }
}

Gradebook::Gradebook(const fs::path& file, IfMissing if_missing) : file_(file) {
  if (if_missing == IfMissing::fail && !fs::exists(file)) {
    throw InputError(fmt::format("there is no gradebook at {}; grade something first, or name one with --db",
                                 file.string()));
  }
  guarded([&] {
    // The rollback journal stays, as a write-ahead log is not safe on a network file system.
    database_ = std::make_unique<SQLite::Database>(
        fs::absolute(file).string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, patience_milliseconds);
    database_->exec("PRAGMA foreign_keys = ON");
    migrate(*database_, migrations());
  });
}

Gradebook::~Gradebook() = default;

std::optional<Evidence> Gradebook::evidence_for(const std::string& task, const std::string& student,
                                                const Sources& sources) {
  return guarded([&] {
    Query row(*database_, "SELECT evidence FROM grades WHERE task = ? AND student = ? AND source_hash = ?",
              task, student, source_hash(sources));
    return row.executeStep() ? std::optional(decode_evidence(row.text(0))) : std::nullopt;
  });
}

bool Gradebook::record(const std::string& student, const Sources& sources, const Evidence& evidence,
                       const Result& result) {
  const std::string result_text = encode_result(result);
  const std::string evidence_text = encode_evidence(evidence);
  return guarded([&] {
    WriteTransaction transaction(*database_);
    std::int64_t attempt = 0;
    {
      Query latest(*database_,
                   "SELECT attempt_id, result, evidence FROM grades WHERE task = ? AND student = ? AND "
                   "source_hash = ?",
                   result.task, student, source_hash(sources));
      if (latest.executeStep()) attempt = latest.getColumn(0).getInt64();
      if (attempt != 0 && latest.text(1) == result_text && latest.text(2) == evidence_text) return false;
    }
    if (attempt == 0) attempt = add_attempt(*database_, result.task, student, sources);
    const Provenance& origin = evidence.provenance;
    Query(*database_,
          "INSERT INTO gradings (attempt_id, status, score, max, pending, bonus, task_hash, seed, toolkit, "
          "gpu, result, evidence) "
          "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          attempt, std::string(name_of(result.status)), result.score, result.max, result.pending,
          result.bonus, origin.task_hash, origin.seed, origin.toolkit, origin.gpu, result_text, evidence_text)
        .exec();
    transaction.commit();
    return true;
  });
}

std::vector<Grading> Gradebook::current(const std::string& task) {
  return guarded([&] {
    Query rows(*database_,
               "SELECT student, attempt, graded_at, result FROM grades WHERE ?1 = '' OR task = ?1 ORDER BY "
               "task, student",
               task);
    return read_gradings(rows);
  });
}

std::vector<Grading> Gradebook::history(const std::string& task, const std::string& student) {
  return guarded([&] {
    Query rows(
        *database_,
        "SELECT student, attempt, graded_at, result FROM history WHERE task = ? AND student = ? ORDER BY id",
        task, student);
    return read_gradings(rows);
  });
}

Sources Gradebook::sources_of(const std::string& task, const std::string& student, unsigned attempt) {
  return guarded([&] {
    Query rows(*database_,
               "SELECT name, content FROM files WHERE attempt_id IN (SELECT attempt_id FROM history WHERE "
               "task = ? AND student = ? AND attempt = ?)",
               task, student, attempt);
    Sources sources;
    while (rows.executeStep()) sources[rows.text(0)] = rows.text(1);
    return sources;
  });
}

std::vector<std::string> Gradebook::tasks() {
  return guarded([&] {
    Query rows(*database_, "SELECT DISTINCT task FROM attempts ORDER BY task");
    std::vector<std::string> names;
    while (rows.executeStep()) names.push_back(rows.text(0));
    return names;
  });
}

}  // namespace warpgrade
