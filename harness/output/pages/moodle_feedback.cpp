#include "output/pages/moodle_feedback.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "course/intake/layouts/moodle.hpp"
#include "system/archive_writer.hpp"
#include "system/text/encoding.hpp"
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

bool is_of_group(const Mark& mark) {
  const std::optional<MoodleName> entry = moodle_name(mark.arrival.origin);
  return entry && !mark.arrival.team.empty() && folded(entry->name) == folded(mark.arrival.team);
}

// The number under which Moodle takes a student's feedback, or empty. In a team assignment it is the group's
// id, which only the download's names have; a participant's number would reach another group.
std::string recipient_of(const Mark& mark, const std::string& task) {
  if (is_of_group(mark)) return moodle_name(mark.arrival.origin)->participant;
  const auto id = std::ranges::find_if(mark.student->ids, [&](const Identifier& one) {
    return one.kind == IdKind::participant && one.task == task && is_digits(one.value);
  });
  return id == mark.student->ids.end() ? "" : id->value;
}

// All members get the group's page, so it must tell nobody another's mark or comments.
bool can_share_a_page(const std::vector<const Mark*>& members) {
  return std::ranges::all_of(
      members, [&](const Mark* mark) { return as_released(*mark) == as_released(*members.front()); });
}

}  // namespace

FeedbackZip moodle_feedback(const CourseMarks& course, const std::string& task, const PageRules& rules) {
  FeedbackZip zip;
  Sources files;
  const TaskMarks marks = course.marks_for(task);
  std::map<std::string, std::vector<const Mark*>> recipients;
  for (const Mark& mark : marks.marks) {
    if (mark.has_score()) recipients[recipient_of(mark, task)].push_back(&mark);
  }
  for (const auto& [number, members] : recipients) {
    if (number.empty() || !can_share_a_page(members)) {
      for (const Mark* member : members) zip.left_out.push_back(member->student->handle);
      continue;
    }
    Mark mark = *members.front();
    const Student group{{mark.arrival.team}, mark.student->number, mark.arrival.team};
    if (is_of_group(mark)) mark.student = &group;
    files[feedback_file_name(*mark.student, number)] = page_of(course, marks.task, marks.policy, mark, rules);
    ++zip.pages;
  }
  zip.content = make_archive(ArchiveFormat::zip, "", files);
  return zip;
}

}  // namespace warpgrade
