#include "output/pages/moodle_feedback.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "system/archive_writer.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// Moodle splits the name at "_" and reads only the number. It skips what starts with "." or "~".
std::string feedback_file_name(const Student& student, const std::string& participant) {
  std::string name = student.name;
  std::ranges::replace_if(
      name,
      [](char sign) {
        return contains("_/\\.~:*?\"<>|", {&sign, 1});
      },
      ' ');
  return fmt::format("{}_{}_assignsubmission_file_/feedback.html",
                     trim(name).empty() ? "Participant" : trim(name), participant);
}

}  // namespace

FeedbackZip moodle_feedback(const CourseMarks& course, const std::string& task, const PageRules& rules) {
  FeedbackZip zip;
  Sources files;
  const TaskMarks marks = course.marks_for(task);
  for (const Mark& mark : marks.marks) {
    if (!mark.has_score()) continue;
    const auto id = std::ranges::find_if(mark.student->ids, [&](const Identifier& one) {
      return one.kind == IdKind::participant && one.task == task && is_digits(one.value);
    });
    if (id == mark.student->ids.end()) {
      zip.left_out.push_back(mark.student->handle);
      continue;
    }
    files[feedback_file_name(*mark.student, id->value)] =
        page_of(course, marks.task, marks.policy, mark, rules);
    ++zip.pages;
  }
  zip.content = make_archive(ArchiveFormat::zip, "", files);
  return zip;
}

}  // namespace warpgrade
