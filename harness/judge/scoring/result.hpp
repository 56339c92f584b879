// A graded submission, as it is stored and as every renderer reads it.
#pragma once

#include "evidence/evidence.hpp"

namespace warpgrade {

enum class Status : std::uint8_t { graded, pending, review };

// Of a criterion or a case. `pending` awaits a back end, and `review` a person.
enum class Verdict : std::uint8_t { passed, partial, failed, pending, review };

// Why a result has the status `review`.
enum class ReviewCause : std::uint8_t {
  none,
  grader_fault,
  implausible_time,
  doubtful_answer_source,
  unsupported,
  undecided_criterion,
};

std::string_view name_of(Status status);
std::string_view name_of(Verdict verdict);

// The kind of time that a criterion for speed was scored from.
enum class TimeKind : std::uint8_t { none, measured, estimated };

struct CriterionResult {
  std::string id;
  std::string title;
  Verdict status = Verdict::pending;
  double points = 0;
  double max = 0;
  double pending = 0;
  bool bonus = false;
  std::string reason;  // why it has not earned all its points
  bool manual = false;
  TimeKind time_kind = TimeKind::none;
};

struct CaseResult {
  std::string name;
  Verdict status = Verdict::pending;
  bool hidden = false;
  std::string backend;  // that judged it
  std::map<std::string, double> sizes;
  std::string printed;
  Counters counters;
};

struct TimeResult {
  std::string case_name;
  double ms = 0;
  double reference_ms = 0;
  double ratio = 0;
  double rate = 0;
  std::string unit;           // of the rate; empty if the task names no work
  double share_of_limit = 0;  // the rate over the most that the GPU can do; 0 if unknown
  double speedup = 0;         // over the task's version for one CPU core; 0 if unknown
};

struct Result {
  std::string task;
  Status status = Status::graded;
  double score = 0;
  double max = 0;
  double pending = 0;
  double bonus = 0;
  std::vector<CriterionResult> criteria;
  std::vector<Finding> findings;
  std::vector<CaseResult> cases;
  std::vector<TimeResult> times;
  Provenance provenance;
  ReviewCause review_cause = ReviewCause::none;
  std::vector<CaseEstimate> estimates;

  bool has_lost_points() const;
};

}  // namespace warpgrade
