#include "course/gradebook/gradebook.hpp"

#include <SQLiteCpp/Database.h>
#include <sqlite3.h>

#include <fmt/format.h>

#include "course/gradebook/schema.hpp"
#include "system/errors.hpp"
#include "system/locks.hpp"
#include "system/text/digest.hpp"

namespace warpgrade {

std::string source_hash(const Sources& sources) {
  Digest digest("sources 1");
  for (const auto& [name, content] : sources) digest.add("name", name).add("content", content);
  return digest.hex();
}

Gradebook::Gradebook(const fs::path& file, IfMissing if_missing) : file_(file) {
  constexpr int patience_milliseconds = 300'000;
  const bool is_missing = !fs::exists(file);
  if (is_missing && if_missing == IfMissing::fail) {
    throw InputError(fmt::format("there is no gradebook at {}; grade something first, or name one with --db",
                                 file.string()));
  }
  if (is_missing && if_missing == IfMissing::create) create_private_file(file);
  guarded([&] {
    // The rollback journal stays, as a write-ahead log is not safe on a network file system.
    database_ = std::make_unique<SQLite::Database>(
        is_missing && if_missing == IfMissing::pretend ? ":memory:" : fs::absolute(file).string(),
        SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, patience_milliseconds,
        // This one locks by making a folder beside the file.
        supports_locks(fs::absolute(file).parent_path()) ? "" : "unix-dotfile");
    database_->exec("PRAGMA foreign_keys = ON");
    migrate(*database_, migrations());
  });
}

Gradebook::~Gradebook() = default;

void Gradebook::guarded(const std::function<void()>& action) {
  const std::scoped_lock lock(mutex_);
  try {
    action();
  } catch (const SQLite::Exception& error) {
    const std::string message = fmt::format("cannot use the gradebook {}: {}", file_.string(), error.what());
    if (error.getErrorCode() == SQLITE_NOTADB || error.getErrorCode() == SQLITE_CANTOPEN)
      throw InputError(message);
    throw GraderFault(message);
  }
}

void Gradebook::transact(const std::function<void()>& action, bool keep) {
  guarded([&] {
    if (in_transaction_) return action();
    WriteTransaction transaction(*database_);
    in_transaction_ = true;
    const std::unique_ptr<bool, void (*)(bool*)> leave(&in_transaction_,
                                                       [](bool* inside) { *inside = false; });
    action();
    if (keep) transaction.commit();
  });
}

void Gradebook::change(const std::function<void()>& action) {
  transact(action, true);
}

void Gradebook::dry_run(const std::function<void()>& action) {
  transact(action, false);
}

}  // namespace warpgrade
