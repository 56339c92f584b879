// A course's rules for turning scores into marks, as its course.yaml gives them.
#pragma once

#include <map>

#include "course/policy/moment.hpp"
#include "system/files.hpp"

namespace warpgrade {

enum class CountedAttempt : std::uint8_t { latest, best, first };

// In percent.
struct LatePenalty {
  double per_day = 0;
  double most = 100;
  bool of_score = false;    // else of the task's maximum
  unsigned zero_after = 0;  // days; 0 for never
};

// All that can move a task's marks. A release freezes it.
struct TaskPolicy {
  std::string time_zone;
  std::optional<Moment> deadline;
  Seconds grace{};
  LatePenalty late;
  CountedAttempt attempt = CountedAttempt::latest;

  bool penalises_lateness() const { return late.per_day > 0 || late.zero_after > 0; }
};

struct CoursePolicy {
  double scale = 100;
  bool counts_bonus = false;
  TaskPolicy usual;
  std::map<std::string, TaskPolicy> tasks;
  std::map<std::string, double> weights;

  const TaskPolicy& of(const std::string& task) const;
  double weight_of(const std::string& task) const;
};

// `file` is only named in errors. A text without keys gives the defaults. Throws InputError with every
// problem.
CoursePolicy parse_policy(const std::string& text, const fs::path& file);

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
