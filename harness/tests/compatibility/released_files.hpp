// A copy of the course and the kit that release 5057fab wrote, for a test to work in.
#pragma once

#include "tests/support/testing.hpp"

namespace warpgrade::testing {

class ReleasedFiles {
 public:
  ReleasedFiles() {
    fs::copy(repository("harness/tests/compatibility/5057fab"), folder_.path(), fs::copy_options::recursive);
  }

  fs::path course() const { return folder_.path() / "course"; }
  fs::path kit() const { return folder_.path() / "kit"; }
  // What that release printed.
  std::string answer(const std::string& name) const { return read_file(folder_.path() / "answers" / name); }
  ProcessResult run(Words arguments) const { return run_warpgrade(std::move(arguments), course()); }

 private:
  TempFolder folder_;
};

}  // namespace warpgrade::testing
