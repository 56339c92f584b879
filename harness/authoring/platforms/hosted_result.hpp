// A result as any platform shows it to the student: without the details of hidden cases, and out of the
// points that can be assessed there.
#pragma once

#include "judge/scoring/result.hpp"
#include "task/task.hpp"

namespace warpgrade {

// The points of a criterion that need no GPU, no person and no case that the task withholds.
double assessable_points(const Task& task, const Criterion& criterion);
// The same for the whole rubric, without extra credit.
double assessable_points(const Task& task);

struct HostedCriterion {
  std::string id;
  std::string name;
  std::string explanation;
  bool is_assessed = false;  // else staff assess all of it
  bool is_settled = false;   // none of its assessable points waits for staff
  bool passed = false;
  double points = 0;
  double max = 0;  // assessable; 0 for extra credit
};

struct HostedResult {
  std::vector<HostedCriterion> criteria;
  std::vector<Finding> findings;
  std::string text;  // as `check` prints it
  double score = 0;  // with extra credit
  double max = 0;
  double pending = 0;
  bool built = true;
  bool needs_staff = false;  // points that should have been assessed here were not
};

HostedResult hosted_result(const Task& task, const Result& result, const Sources& sources);

}  // namespace warpgrade
