#include "system/archive_writer.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <ctime>
#include <memory>

#include <fmt/format.h>

#include "system/errors.hpp"

namespace warpgrade {

std::string make_archive(ArchiveFormat format, const fs::path& top,
                         const std::map<std::string, std::string>& files) {
  std::string bytes;  // outlives the writer, which may still write as it is freed
  const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
  const auto check = [&](long status) {
    if (status >= ARCHIVE_WARN) return;
    const char* problem = archive_error_string(writer.get());
    throw GraderFault(
        fmt::format("cannot make the archive: {}", problem != nullptr ? problem : "no cause is given"));
  };
  const auto append = [](archive*, void* target, const void* data, std::size_t size) -> la_ssize_t {
    static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  check(archive_write_set_format(
      writer.get(), format == ArchiveFormat::zip ? ARCHIVE_FORMAT_ZIP : ARCHIVE_FORMAT_TAR_PAX_RESTRICTED));
  check(archive_write_set_bytes_in_last_block(writer.get(), 1));
  check(archive_write_open(writer.get(), &bytes, nullptr, append, nullptr));
  for (const auto& [name, content] : files) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), (top / name).c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (content.starts_with("#!") ? 0755 : 0644));
    archive_entry_set_size(entry.get(), std::ssize(content));
    archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
    check(archive_write_header(writer.get(), entry.get()));
    check(archive_write_data(writer.get(), content.data(), content.size()));
  }
  check(archive_write_close(writer.get()));
  return bytes;
}

}  // namespace warpgrade
