// A statement with its values bound, for the gradebook's own use.
#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/VariadicBind.h>

namespace warpgrade {

class Query : public SQLite::Statement {
 public:
  template <typename... Values>
  Query(SQLite::Database& database, const char* sql, const Values&... values) : Statement(database, sql) {
    if constexpr (sizeof...(values) > 0) SQLite::bind(*this, values...);
  }

  std::string text(int column) { return getColumn(column).getString(); }
  std::int64_t integer(int column) { return getColumn(column).getInt64(); }
  double real(int column) { return getColumn(column).getDouble(); }
};

}  // namespace warpgrade
