// What Moodle's grading worksheet says of deadlines and drafts.
#pragma once

#include "course/roster/roster.hpp"

namespace warpgrade {

// The dates that the platform has for one student.
struct PlatformDeadline {
  StudentId student = 0;
  std::optional<Moment> due;  // everybody has one as soon as anybody has an override
  std::optional<Moment> extension;
};

// Empty for any other sheet. Throws InputError for a date that cannot be read.
std::vector<PlatformDeadline> deadlines_in(const ClassSheet& sheet, const Enrolment& enrolment);

// Moodle's download holds their files too.
std::vector<StudentId> students_with_drafts(const ClassSheet& sheet, const Enrolment& enrolment);

}  // namespace warpgrade
