// Decides which students each submission belongs to, and when it was handed in.
#pragma once

#include "course/intake/download.hpp"
#include "course/intake/worksheet.hpp"
#include "course/roster/roster.hpp"

namespace warpgrade {

struct MatchingRules {
  std::string task;
  std::optional<ClassSheet> sheet;            // the platform's, with identities and perhaps times
  std::optional<ClassSheet> times;            // staff's own, which overrule all others
  std::vector<std::string> matches;           // "ENTRY=STUDENT", or "ENTRY=new"
  std::map<std::int64_t, StudentId> uploads;  // whose each of the platform's upload numbers is, so far
};

// One student's share in a submission.
struct HandIn {
  const Submission* submission = nullptr;
  StudentId student = 0;
  std::optional<Moment> time;
  std::string team;
  std::string problem;  // the submission's own, or that another one competes with it
  bool needs_settling = false;
};

struct Matching {
  std::vector<HandIn> hand_ins;
  std::vector<Remark> remarks;
  std::vector<PlatformDeadline> deadlines;
  std::map<std::size_t, StudentId> in_sheet;  // by row
};

// Adds to the directory whom it does not know. Throws InputError for a sheet or a match that cannot be used.
Matching match_download(const Download& download, Directory& directory, const MatchingRules& rules);

}  // namespace warpgrade
