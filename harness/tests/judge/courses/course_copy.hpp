// A copy of one of the folders in course_folders/, each of which is a task with a course's own files.
#pragma once

#include "tests/support/testing.hpp"

namespace warpgrade::testing {

class CourseCopy {
 public:
  explicit CourseCopy(const std::string& name) : path_(folder_.path() / name) {
    fs::copy(repository("harness/tests/judge/courses/course_folders") / name, path_,
             fs::copy_options::recursive);
  }

  const fs::path& path() const { return path_; }
  std::string text(const std::string& name) const { return read_file(path_ / name); }
  void write(const std::string& name, const std::string& content) const { write_file(path_ / name, content); }
  void edit_spec(const std::string& from, const std::string& to) const {
    write("task.yaml", edited(text("task.yaml"), from, to));
  }
  Result check(const std::string& source, const std::string& backend = "sim") const {
    return check_source(path_, source, backend);
  }

 private:
  TempFolder folder_;
  fs::path path_;
};

inline Finding finding_of(const std::vector<Finding>& findings, FindingKind kind) {
  const auto found = std::ranges::find(findings, kind, &Finding::kind);
  REQUIRE_MESSAGE(found != findings.end(), describe(findings));
  return *found;
}

}  // namespace warpgrade::testing
