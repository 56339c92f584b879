#include "system/zip_writer.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <ctime>

#include <fmt/format.h>

#include "system/errors.hpp"

namespace warpgrade {

ZipWriter::ZipWriter() : writer_(archive_write_new(), archive_write_free) {
  const auto append = [](archive*, void* target, const void* data, std::size_t size) -> la_ssize_t {
    static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  check(archive_write_set_format_zip(writer_.get()));
  check(archive_write_set_bytes_in_last_block(writer_.get(), 1));
  check(archive_write_open(writer_.get(), &bytes_, nullptr, append, nullptr));
}

void ZipWriter::add(const std::string& name, const std::string& content) {
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  archive_entry_set_pathname(entry.get(), name.c_str());
  archive_entry_set_mode(entry.get(), AE_IFREG | (content.starts_with("#!") ? 0755 : 0644));
  archive_entry_set_size(entry.get(), std::ssize(content));
  archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
  check(archive_write_header(writer_.get(), entry.get()));
  check(archive_write_data(writer_.get(), content.data(), content.size()));
}

std::string ZipWriter::finish() {
  check(archive_write_close(writer_.get()));
  return std::move(bytes_);
}

void ZipWriter::check(long status) const {
  if (status >= ARCHIVE_WARN) return;
  const char* problem = archive_error_string(writer_.get());
  throw GraderFault(
      fmt::format("cannot make the zip: {}", problem != nullptr ? problem : "no cause is given"));
}

}  // namespace warpgrade
