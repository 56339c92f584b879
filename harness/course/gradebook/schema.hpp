// The gradebook's schema, as a list of migrations. A file's version is the number of them that it has had.
#pragma once

#include <span>
#include <string_view>

namespace SQLite {
class Database;
}

namespace warpgrade {

// A released migration never changes; a change of schema is a new one at the end.
std::span<const std::string_view> migrations();

// Applies the missing ones, all or none. Throws InputError, leaving the file untouched, if it belongs to
// another program or to a newer version.
void migrate(SQLite::Database& database, std::span<const std::string_view> steps);

// A transaction that holds the write lock from its start, so that two writers queue and never deadlock.
class WriteTransaction {
 public:
  explicit WriteTransaction(SQLite::Database& database);
  WriteTransaction(const WriteTransaction&) = delete;
  WriteTransaction& operator=(const WriteTransaction&) = delete;
  ~WriteTransaction();

  void commit();

 private:
  SQLite::Database& database_;
  bool committed_ = false;
};

}  // namespace warpgrade
