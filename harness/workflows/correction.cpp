#include "workflows/correction.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "workflows/adjust.hpp"

namespace warpgrade {
namespace {

void check_correction(const Mark& mark, const std::string& penalty_text) {
  const std::optional<double> penalty = points_in(penalty_text, mark.result.max);
  if (!penalty || *penalty < 0 || *penalty > mark.result.max)
    throw InputError(
        fmt::format("--corrected needs a --penalty from 0 to {} points, or a percentage such as 10%",
                    short_number(mark.result.max)));
  if (mark.attempt == 0)
    throw InputError(fmt::format("{} has handed in nothing to correct", mark.student->handle));
}

Evidence examine_copy(Gradebook& gradebook, const Task& task, const GradingJob& job, const Sources& sources,
                      const Examiner& examine) {
  Evidence evidence;
  examine(task, {job},
          {[&](const GradingJob&) {
             return JobInput{sources, gradebook.evidence_for(task.name, job.source_hash)};
           },
           [&](const GradingJob&, const Evidence& found) { evidence = found; }});
  if (evidence.built) return evidence;
  const Finding finding = evidence.findings.empty() ? Finding() : evidence.findings.front();
  if (has_grader_fault(evidence.findings)) throw GraderFault(finding.message);
  throw InputError(
      fmt::format("the corrected copy does not build, and is not stored: {}; try it with 'warpgrade check'",
                  finding.message));
}

bool is_in_force_already(const Record& record, const Mark& mark, const CorrectionRequest& request) {
  return std::ranges::any_of(in_force(record.adjustments), [&](const Adjustment* earlier) {
    return earlier->action == Action::correction && earlier->attempt == mark.graded_attempt &&
           earlier->value == request.penalty && earlier->out_of == mark.result.max &&
           std::ranges::find(record.attempts, earlier->attempt, &Attempt::id)->source_hash ==
               source_hash(request.sources);
  });
}

// Returns the copy's attempt, or 0 if the student has nothing to correct.
AttemptId add_copy(Gradebook& gradebook, const Record& record, const Mark& mark,
                   const CorrectionRequest& request) {
  const auto open = std::ranges::find(record.attempts, mark.open_attempt, &Attempt::id);
  const auto original = open != record.attempts.end()
                            ? open
                            : std::ranges::find(record.attempts, mark.attempt, &Attempt::number);
  if (original == record.attempts.end()) return 0;
  const Arrival arrival{
      .origin = request.name, .time = original->arrival.time, .team = original->arrival.team};
  const Attempt copy = gradebook.add_attempt(mark.result.task, original->student, request.sources, arrival,
                                             original->corrects != 0 ? original->corrects : original->id);
  gradebook.add_adjustment(mark.result.task, {.action = Action::correction,
                                              .value = request.penalty,
                                              .attempt = copy.id,
                                              .who = request.who,
                                              .why = request.why,
                                              .student = original->student,
                                              .out_of = mark.result.max});
  return copy.id;
}

}  // namespace

std::vector<MarkChange> enter_correction(const CourseMarks& course, const Task& task,
                                         const CorrectionRequest& request, const Examiner& examine) {
  Gradebook& gradebook = course.gradebook();
  const std::vector<StudentId> students = students_meant(course, task.name, request.student, request.alone);
  check_correction(course.mark_for(task.name, students.front()), request.penalty);
  GradingJob job{source_hash(request.sources), course.directory().at(students.front()).handle};
  const Evidence evidence = examine_copy(gradebook, task, job, request.sources, examine);

  std::vector<MarkChange> changes;
  gradebook.change([&] {
    for (const StudentId student : students) {
      const MarkSnapshot before = take_snapshot(course, task.name, student);
      const Mark& mark = before.at({task.name, student});
      const Record record = gradebook.records(task.name, student)[student];
      const bool is_repeat = is_in_force_already(record, mark, request);
      if (const AttemptId copy = is_repeat ? 0 : add_copy(gradebook, record, mark, request); copy != 0) {
        job.attempts = {copy};
        if (const auto fault = store_result(gradebook, task, job, evidence)) throw GraderFault(*fault);
      }
      append_changes(course, task.name, student, before, is_repeat, changes);
    }
  });
  return changes;
}

}  // namespace warpgrade
