// Downloads, and the attempts that each held.
#include "course/gradebook/gradebook.hpp"
#include "course/gradebook/query.hpp"

namespace warpgrade {

std::vector<DownloadRecord> Gradebook::downloads(const std::string& task) {
  std::vector<DownloadRecord> downloads;
  guarded([&] {
    Query row(*database_,
              "SELECT id, path, digest, entered_at, withdrawn FROM downloads WHERE task = ? ORDER BY id",
              task);
    while (row.executeStep()) {
      DownloadRecord download{.id = row.integer(0),
                              .number = static_cast<unsigned>(downloads.size() + 1),
                              .path = row.text(1),
                              .digest = row.text(2),
                              .entered_at = row.text(3),
                              .is_withdrawn = row.integer(4) != 0};
      Query held(*database_, "SELECT attempt_id FROM download_attempts WHERE download_id = ?", download.id);
      while (held.executeStep()) download.attempts.insert(held.integer(0));
      downloads.push_back(std::move(download));
    }
  });
  return downloads;
}

void Gradebook::add_download(const std::string& task, const DownloadRecord& download) {
  change([&] {
    Query(*database_, "INSERT INTO downloads (task, path, digest) VALUES (?, ?, ?)", task, download.path,
          download.digest)
        .exec();
    const std::int64_t id = database_->getLastInsertRowid();
    for (const AttemptId attempt : download.attempts)
      Query(*database_, "INSERT INTO download_attempts VALUES (?, ?)", id, attempt).exec();
  });
}

void Gradebook::set_withdrawn(const DownloadRecord& download, bool is_withdrawn) {
  change([&] {
    Query(*database_, "UPDATE downloads SET withdrawn = ? WHERE id = ?", static_cast<int>(is_withdrawn),
          download.id)
        .exec();
  });
}

}  // namespace warpgrade
