// What a gradebook stores. Marks are not among it: marks/ derives them from these records and the policy.
#pragma once

#include <set>

#include "course/policy/policy.hpp"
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
  std::string problem;                  // why it cannot be graded as it is
  std::optional<Moment> platform_time;  // what the download itself says; staff may have overruled it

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
  bool is_withdrawn = false;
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
  withdraw,
};

std::string_view name_of(Action action);

struct Adjustment {
  Action action = Action::comment;
  std::string value;
  std::string subject;    // a criterion's id
  AttemptId attempt = 0;  // that it marks, settles, chooses, brings in or withdraws
  std::string who;
  std::string why;
  StudentId student = 0;
  std::int64_t id = 0;
  std::string made_at;  // UTC, ISO 8601
  double out_of = 0;    // the task's or the criterion's maximum that its points were meant for; 0 if unknown
  AttemptId newest_attempt = 0;  // that the student had when it was made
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
  PolicyFormat policy_format = PolicyFormat::current;
  std::string policy_key;         // its name in `policy`, if it has been renamed since
  std::string task_hash;          // that the latest grade worked with; empty if unknown
  std::string seed_digest;        // of the secret seed, likewise
  std::string retired_at;         // empty unless staff have taken it out of the course
  bool is_all_withdrawn = false;  // it has attempts, but none that counts, and staff have given no score
};

// One entering of a download.
struct DownloadRecord {
  std::int64_t id = 0;
  unsigned number = 0;  // from 1, for each task
  std::string path;     // empty for the one that stands for all downloads from before they were recorded
  std::string digest;   // of its entries' names and sources
  std::string entered_at;
  bool is_withdrawn = false;
  std::set<AttemptId> attempts;  // all that it held, new or not
};

struct RecordedMove {
  std::string made_at;
  std::string description;
};

struct ReleasedMark {
  std::string status;
  double score = 0;
  double bonus = 0;
  std::string comments;

  bool operator==(const ReleasedMark&) const = default;
};

}  // namespace warpgrade
