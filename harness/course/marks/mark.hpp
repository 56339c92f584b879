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

// Why a person must look at a mark. output/terminal/wording.hpp has the sentences.
enum class ReviewReason : std::uint8_t {
  none,
  not_graded_yet,
  intake_problem,  // the files cannot be graded as they came
  grader_fault,
  unsupported,
  implausible_time,
  doubtful_answer_source,
  undecided_criterion,
  late_without_time,
  // An adjustment no longer fits, and is not applied:
  criterion_removed,
  maximum_changed,
  other_attempt_marked,
};
std::string_view name_of(ReviewReason reason);

struct Review {
  ReviewReason reason = ReviewReason::none;
  std::string problem;                   // of the files, as intake put it
  std::optional<Adjustment> adjustment;  // that no longer fits
  unsigned open_attempt = 0;             // the number of Mark::open_attempt, which the reason is then about
};

enum class StepKind : std::uint8_t {
  attempt,  // `amount` is its number
  corrected_copy,
  criterion,
  settlement,
  rescaling,  // `amount` is the points that were assessed
  correction_penalty,
  lateness,   // `amount` is the days that are charged
  score_set,  // to `amount`
  addition,   // `amount` of it became bonus
};

// One line of the sum that gives the mark.
struct MarkStep {
  StepKind kind = StepKind::attempt;
  double points = 0;
  double amount = 0;
  std::string why;  // as staff gave it
  std::string criterion;
};

struct Mark {
  const Student* student = nullptr;
  Standing standing = Standing::missing;
  Review review;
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
  bool has_older_adjustment = false;       // staff set or added points before the attempt that counts came in
  unsigned late_days_spent = 0;            // of `lateness.days`, those that the student's budget pays for
  std::optional<unsigned> late_days_left;  // in that budget, after all tasks; nothing if the course has none
  // Its kernels did real work, and it still earns less than the policy's `flag_below` of the assessed points.
  bool is_flagged_low = false;
  std::vector<unsigned> withdrawn_attempts;  // their numbers

  bool is_unfinished() const { return standing == Standing::pending || standing == Standing::review; }
  bool has_score() const { return standing != Standing::missing && standing != Standing::excused; }
};

// `late_days` is how many days of the student's budget the task may take.
Mark mark_of(const Student& student, const TaskRecord& task, const Record& record, const TaskPolicy& policy,
             Unassessed unassessed, unsigned late_days = 0);

ReleasedMark as_released(const Mark& mark);

// Without those that have been undone, and the undoing itself.
std::vector<const Adjustment*> in_force(const std::vector<Adjustment>& adjustments);
// The student's own that are not withdrawn, in the order they were handed in. `zone` is for times without an
// offset.
std::vector<const Attempt*> in_order_of_arrival(const std::vector<Attempt>& attempts,
                                                const std::string& zone = "");

// Points, or a percentage of `max`. Nothing if the text is neither.
std::optional<double> points_in(std::string_view text, double max);
double rounded_points(double points);

}  // namespace warpgrade
