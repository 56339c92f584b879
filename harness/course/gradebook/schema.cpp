#include "course/gradebook/schema.hpp"

#include <SQLiteCpp/Database.h>
#include <sqlite3.h>

#include <array>

#include <fmt/format.h>

#include "system/errors.hpp"

namespace warpgrade {
namespace {

constexpr int application_id = 0x57415250;  // "WARP"

std::size_t checked_version(SQLite::Database& database, std::size_t newest) {
  const int owner = database.execAndGet("PRAGMA application_id").getInt();
  const bool is_empty = database.execAndGet("SELECT count(*) FROM sqlite_master").getInt() == 0;
  if (owner != application_id && !(owner == 0 && is_empty)) {
    throw InputError(
        fmt::format("{} is a database of another program, not a gradebook", database.getFilename()));
  }
  const std::size_t version = database.execAndGet("PRAGMA user_version").getUInt();
  if (version > newest) {
    throw InputError(fmt::format(
        "{} was written by a newer warpgrade (schema {}, and this one knows up to {}); upgrade to open it",
        database.getFilename(), version, newest));
  }
  return version;
}

}  // namespace

std::span<const std::string_view> migrations() {
  static constexpr auto steps = std::to_array<std::string_view>({
#include "course/gradebook/sql/001_attempts.sql.inc"
      ,
#include "course/gradebook/sql/002_marks.sql.inc"
      ,
#include "course/gradebook/sql/003_downloads.sql.inc"
  });
  return steps;
}

void migrate(SQLite::Database& database, std::span<const std::string_view> steps) {
  if (checked_version(database, steps.size()) == steps.size()) return;
  WriteTransaction transaction(database);
  // Another process may have got there first.
  for (const std::string_view step : steps.subspan(checked_version(database, steps.size())))
    database.exec(std::string(step));
  database.exec(
      fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, steps.size()));
  transaction.commit();
}

WriteTransaction::WriteTransaction(SQLite::Database& database) : database_(database) {
  database_.exec("BEGIN IMMEDIATE");
}

WriteTransaction::~WriteTransaction() {
  if (!committed_) sqlite3_exec(database_.getHandle(), "ROLLBACK", nullptr, nullptr, nullptr);
}

void WriteTransaction::commit() {
  database_.exec("COMMIT");
  committed_ = true;
}

}  // namespace warpgrade
