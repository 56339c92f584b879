#include "course/marks/history.hpp"

namespace warpgrade {

MarkHistory history_of(const CourseMarks& course, const std::string& task, StudentId student) {
  Gradebook& gradebook = course.gradebook();
  MarkHistory history{course.task(task),
                      course.policy_of(course.task(task)),
                      course.mark_for(task, student),
                      gradebook.records(task, student)[student],
                      gradebook.history(task, student),
                      gradebook.moves(task, student)};
  history.sources = gradebook.sources_of(history.mark.graded_attempt);
  if (const std::optional<Evidence> evidence = gradebook.evidence_of(history.mark.graded_attempt)) {
    for (const auto* runs : {&evidence->on_gpu, &evidence->simulated}) {
      for (const auto& [name, run] : *runs) {
        if (!run.checker_notes.empty()) history.checker_notes[name] = run.checker_notes;
      }
    }
  }
  if (const auto released = gradebook.released_marks(task); released.contains(student))
    history.released = released.at(student);
  return history;
}

}  // namespace warpgrade
