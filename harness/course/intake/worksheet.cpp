#include "course/intake/worksheet.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// A status is a list such as "Submitted for grading - Extension granted until: DATE". In every language the
// extension is its only part with a date, and the date follows a colon.
std::optional<Moment> extension_in(const ClassSheet& sheet, const SheetRow& row) {
  for (const std::string& part : split(replace_all(sheet.text(row, Role::status), " - ", "\n"), '\n')) {
    const auto is_year = [](const std::string& word) { return word.size() == 4 && is_digits(word); };
    const std::size_t colon = part.find(':');
    if (colon == std::string::npos || std::ranges::none_of(folded_words(part), is_year)) continue;
    try {
      return parse_moment(trim(part.substr(colon + 1)));
    } catch (const InputError& problem) {
      throw InputError(fmt::format("{}: in the status, {}", sheet.place_of(row), problem.what()));
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<PlatformDeadline> deadlines_in(const ClassSheet& sheet, const Enrolment& enrolment) {
  std::vector<PlatformDeadline> deadlines;
  if (sheet.platform != Platform::moodle) return deadlines;
  for (const auto& [row, student] : enrolment.students)
    deadlines.push_back(
        {student, time_in(sheet, sheet.rows[row], Role::due), extension_in(sheet, sheet.rows[row])});
  return deadlines;
}

std::vector<StudentId> students_with_drafts(const ClassSheet& sheet, const Enrolment& enrolment) {
  std::vector<StudentId> students;
  for (const auto& [row, student] : enrolment.students) {
    const std::vector<std::string> words = folded_words(sheet.text(sheet.rows[row], Role::status));
    if (sheet.platform == Platform::moodle && !words.empty() &&
        contains(" draft bozza entwurf brouillon borrador rascunho concept ", " " + words.front() + " "))
      students.push_back(student);
  }
  return students;
}

}  // namespace warpgrade
