// A course's rules for turning scores into marks, as its course.yaml gives them.
#pragma once

#include <map>
#include <set>

#include "course/policy/moment.hpp"
#include "system/files.hpp"

namespace warpgrade {

enum class CountedAttempt : std::uint8_t { latest, best, first };

// In percent.
struct LatePenalty {
  double per_day = 0;
  double most = 100;
  bool of_score = false;               // else of the task's maximum
  std::optional<unsigned> zero_after;  // work that is more days late gets nothing
};

// All that can move a task's marks. A release freezes it.
struct TaskPolicy {
  std::string time_zone;
  std::optional<Moment> deadline;
  Seconds grace{};
  LatePenalty late;
  CountedAttempt attempt = CountedAttempt::latest;
  std::optional<unsigned> max_late_days;  // of a student's budget, that this task may take
  double flag_below = 40;                 // percent; see Mark::is_flagged_low
  // Under `latest`, handing in the same files again does not replace the first hand-in of them.
  bool keeps_first_of_identical = true;

  bool penalises_lateness() const { return late.per_day > 0 || late.zero_after; }
};

struct CoursePolicy {
  double scale = 100;
  bool counts_bonus = false;
  TaskPolicy usual;
  std::map<std::string, TaskPolicy> tasks;
  std::map<std::string, double> weights;  // of the tasks that give one
  bool has_percent_weights = false;
  unsigned late_days = 0;    // each student's budget for the term
  unsigned drop_lowest = 0;  // tasks that are left out of each student's total
  std::set<std::string> never_dropped;

  const TaskPolicy& of(const std::string& task) const;
  double weight_of(const std::string& task) const;
};

// The rules by which a course.yaml is read. A gradebook's copy keeps those that it was stored under, so that
// an upgrade moves no released mark. The numbers are stored.
enum class PolicyFormat : std::uint8_t {
  first = 1,  // `zero_after: 0` is never, `per_day: 0.1` is 0.1%, and `latest` is always the last hand-in
  current = 2,
};

// `file` is only named in errors. A text without keys gives the defaults. Throws InputError with every
// problem.
CoursePolicy parse_policy(const std::string& text, const fs::path& file,
                          PolicyFormat format = PolicyFormat::current);

struct Lateness {
  Seconds by{};       // past the deadline; 0 if it is on time
  unsigned days = 0;  // begun since the grace period ended
};

// A deadline includes the whole minute, or day, that it names.
Lateness lateness_of(const Moment& handed_in, const Moment& deadline, const TaskPolicy& policy);
// The points that so many late days cost.
double late_penalty(const LatePenalty& rule, unsigned days, double score, double max);

// `extension` is a new deadline or a length of time. Nothing if it is a length and there is no deadline.
std::optional<Moment> extended_deadline(const TaskPolicy& policy, const std::string& extension);

}  // namespace warpgrade
