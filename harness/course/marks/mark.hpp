// A mark: what a student gets for a task, once the policy and staff's adjustments have had their say.
// It is a pure function of the student's record, so no regrade can overwrite a decision.
#pragma once

#include "course/gradebook/records.hpp"
#include "course/policy/policy.hpp"

namespace warpgrade {

enum class Standing : std::uint8_t { graded, pending, review, missing, excused };
std::string_view name_of(Standing standing);

// What becomes of points that nobody has assessed.
enum class Unassessed : std::uint8_t {
  stay,
  zero,
  rescale,  // the assessed points stand for all; what awaits a person stays
};

inline constexpr std::string_view not_graded_yet =
    "it is not graded yet; 'warpgrade grade' resumes or collects the work";
inline constexpr std::string_view late_without_time =
    "the platform marks it late, and no time tells by how much";

// One line of the sum that gives the mark.
struct MarkStep {
  std::string what;
  double points = 0;
};

struct Mark {
  const Student* student = nullptr;
  Standing standing = Standing::missing;
  std::string review_reason;
  // Its totals are the mark's own, and its criteria have staff's points.
  Result result;
  std::vector<MarkStep> steps;
  std::vector<std::string> comments;

  unsigned attempt = 0;          // the number of the one that counts; 0 if there is none
  AttemptId graded_attempt = 0;  // whose sources gave the result: that one, or its corrected copy
  AttemptId open_attempt = 0;    // a later one that is not judged, and that this one stands in for
  std::string graded_at;
  Arrival arrival;
  std::optional<Moment> deadline;  // with the student's extension
  Lateness lateness;
  double late_penalty = 0;
  double by_staff = 0;  // what setting and adding have changed
  bool is_set_by_hand = false;

  bool is_unfinished() const { return standing == Standing::pending || standing == Standing::review; }
  bool has_score() const { return standing != Standing::missing && standing != Standing::excused; }
};

Mark mark_of(const Student& student, const TaskRecord& task, const Record& record, const TaskPolicy& policy,
             Unassessed unassessed);

ReleasedMark as_released(const Mark& mark);

// Without those that have been undone, and the undoing itself.
std::vector<const Adjustment*> in_force(const std::vector<Adjustment>& adjustments);
// The student's own, in the order they were handed in.
std::vector<const Attempt*> in_order_of_arrival(const std::vector<Attempt>& attempts);

// Points, or a percentage of `max`. Nothing if the text is neither.
std::optional<double> points_in(std::string_view text, double max);
double rounded_points(double points);

}  // namespace warpgrade
