// Judges the kinds of test that a criterion can have.
#pragma once

#include <set>

#include "judge/scoring/result.hpp"
#include "task/task.hpp"

namespace warpgrade {

// Shares of a criterion's points.
struct Judgement {
  double earned = 0;
  double pending = 0;
  double review = 0;
  std::string reason;
  std::vector<Finding> findings;
  std::set<std::string> awaited;  // cases
  double lost_to_slip = 0;        // what would be earned too if the one forgiven fault were fixed
  TimeKind time_kind = TimeKind::none;
};

// The simulator's run if it could judge, as it is the same everywhere; else the GPU's. Null if neither has
// tried.
const CaseRun* deciding_run(const Evidence& evidence, const std::string& case_name);
Verdict verdict_on_case(const Evidence& evidence, const std::string& case_name);

// Whether the case is wrong only through a fault for which the task gives partial credit.
bool is_forgiven(const Task& task, const Evidence& evidence, const std::string& case_name);

// What a rule's names stand for in one run.
Variables rule_variables(const Case& test_case, const CaseRun& run);

// With the severity that the task gives it.
Finding as_task_sees(const Task& task, Finding finding);

Judgement judge_criterion(const Task& task, const Evidence& evidence, const Criterion& criterion);

}  // namespace warpgrade
