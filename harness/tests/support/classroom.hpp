// Made-up classes, downloads and sheets.
#pragma once

#include "course/roster/columns.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {

std::string zip_of(const Sources& files);
Sources files_in_zip(const std::string& zip);
std::string in_utf16(const std::string& text);
ClassSheet sheet_of(const std::string& content, const Words& columns = {});

// A course whose task needs no GPU, and so has final marks.
class Classroom : public Course {
 public:
  static const std::string untimed_spec;
  static const std::string right;     // 100 points
  static const std::string careless;  // 70: it reads and writes past the end
  static const std::string broken;    // 0

  Classroom() { set_spec(untimed_spec); }

  // The standard output of a command that must end with `status`.
  std::string output(const Words& arguments, int status = 0) const;
  // The standard error of a command that must end with status 2.
  std::string refusal(const Words& arguments) const;
  // "ada 70 graded", for each student, joined by "; ".
  std::string marks(const Words& options = {"scale"}) const;
};

}  // namespace warpgrade::testing
