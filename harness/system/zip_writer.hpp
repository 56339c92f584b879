// Makes a zip in memory.
#pragma once

#include <memory>
#include <string>

struct archive;

namespace warpgrade {

// Throws GraderFault.
class ZipWriter {
 public:
  ZipWriter();
  ZipWriter(const ZipWriter&) = delete;
  ZipWriter& operator=(const ZipWriter&) = delete;

  // The name is UTF-8. A script is made executable.
  void add(const std::string& name, const std::string& content);
  std::string finish();

 private:
  void check(long status) const;

  std::string bytes_;
  std::unique_ptr<archive, int (*)(archive*)> writer_;
};

}  // namespace warpgrade
