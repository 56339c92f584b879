// What a gradebook stores. Marks are not among it: marks/ derives them from these records and the policy.
#pragma once

#include "course/policy/moment.hpp"
#include "course/roster/directory.hpp"
#include "judge/scoring/result.hpp"

namespace warpgrade {

using AttemptId = std::int64_t;

// How a submission came in.
struct Arrival {
  std::string origin;  // its name in the download
  std::optional<Moment> time;
  bool marked_late = false;  // by the platform
  std::int64_t upload = 0;   // the platform's number for it, which grows with time
  std::string team;
  std::string problem;  // why it cannot be graded as it is

  bool operator==(const Arrival&) const = default;
};

struct Grading {
  unsigned attempt = 0;   // its number
  std::string graded_at;  // UTC, ISO 8601
  Result result;
};

struct Attempt {
  AttemptId id = 0;
  StudentId student = 0;
  unsigned number = 0;  // from 1, for each student and task
  std::string source_hash;
  Arrival arrival;
  AttemptId corrects = 0;          // the attempt that this is staff's corrected copy of
  std::optional<Grading> grading;  // the latest
};

enum class Action : std::uint8_t {
  score,
  add,
  criterion,
  extend,
  late_days,
  excuse,
  comment,
  settle,
  attempt,
  correction,
  undo,
  regrade,  // only a note of what a regrade moved
};

std::string_view name_of(Action action);

struct Adjustment {
  Action action = Action::comment;
  std::string value;
  std::string subject;    // a criterion's id
  AttemptId attempt = 0;  // that it settles, chooses or brings in
  std::string who;
  std::string why;
  StudentId student = 0;
  std::int64_t id = 0;
  std::string made_at;  // UTC, ISO 8601
};

// All that one student has for one task, oldest first.
struct Record {
  std::vector<Attempt> attempts;
  std::vector<Adjustment> adjustments;
};

struct TaskRecord {
  std::string name;
  std::string title;
  double max = 0;
  std::string policy;       // the text of course.yaml
  std::string released_at;  // empty unless it is released
  std::string released_by;
};

struct ReleasedMark {
  std::string status;
  double score = 0;
  double bonus = 0;
  std::string comments;

  bool operator==(const ReleasedMark&) const = default;
};

}  // namespace warpgrade
