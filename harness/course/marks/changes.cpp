#include "course/marks/changes.hpp"

#include <algorithm>

#include "evidence/stored_fields.hpp"
#include "judge/scoring/result_json.hpp"
#include "system/errors.hpp"

namespace warpgrade {
namespace {

Mark detached(Mark mark) {
  mark.student = nullptr;
  mark.result.findings.clear();
  mark.result.cases.clear();
  return mark;
}

Mark missing_like(const Mark& other) {
  return {.result = {.task = other.result.task, .max = other.result.max}, .deadline = other.deadline};
}

bool has_moved(const Mark& before, const Mark& after) {
  return as_released(before) != as_released(after) ||
         (before.result.max != after.result.max && after.has_score());
}

void visit_snapshot_fields(auto& mark, const auto& field) {
  field("standing", mark.standing);
  field.if_set("review", mark.review.reason);
  field.if_set("comments", mark.comments);
  field("attempt", mark.attempt);
  field("graded_attempt", mark.graded_attempt);
  field("graded_at", mark.graded_at);
  field.if_set("late_days", mark.lateness.days);
  field.if_set("late_days_spent", mark.late_days_spent);
  field.if_set("late_penalty", mark.late_penalty);
  field.if_set("by_staff", mark.by_staff);
  field.if_set("is_set_by_hand", mark.is_set_by_hand);
}

}  // namespace

MarkSnapshot take_snapshot(const CourseMarks& course, const std::string& task, StudentId student) {
  std::set<std::string> tasks;
  if (course.gradebook().task(task)) tasks.insert(task);
  for (const TaskRecord& other :
       course.course_policy().late_days > 0 ? course.tasks() : std::vector<TaskRecord>()) {
    if (other.released_at.empty()) tasks.insert(other.name);
  }
  MarkSnapshot snapshot;
  for (const std::string& name : tasks) {
    std::vector<Mark> marks =
        student == 0 ? course.marks_for(name).marks : std::vector{course.mark_for(name, student)};
    for (Mark& mark : marks) {
      const StudentId number = mark.student->number;
      snapshot[{name, number}] = detached(std::move(mark));
    }
  }
  return snapshot;
}

std::string encode_snapshot(const MarkSnapshot& snapshot) {
  Json list = Json::array();
  for (const auto& [key, mark] : snapshot) {
    Json json = {{"student", key.second}, {"result", encode_result(mark.result)}};
    if (mark.deadline) json["deadline"] = to_text(*mark.deadline);
    visit_snapshot_fields(mark, FieldWriter{json});
    list.push_back(std::move(json));
  }
  return json_text(list);
}

MarkSnapshot decode_snapshot(std::string_view text) {
  MarkSnapshot snapshot;
  try {
    for (const Json& json : Json::parse(text)) {
      Mark mark{.result = decode_result(json.at("result").get<std::string>())};
      if (json.contains("deadline")) mark.deadline = moment_in(json.at("deadline").get<std::string>());
      visit_snapshot_fields(mark, FieldReader{json});
      snapshot[{mark.result.task, json.at("student").get<StudentId>()}] = mark;
    }
  } catch (const Json::exception& error) {
    throw GraderFault(std::string("the stored marks from before an unfinished grade are damaged: ") +
                      error.what());
  }
  return snapshot;
}

std::vector<MarkChange> changes_since(const MarkSnapshot& before, const CourseMarks& course,
                                      const std::string& task) {
  MarkSnapshot now = take_snapshot(course, task);
  const std::map<StudentId, Student>& students = course.directory().students();
  for (const auto& [key, mark] : before) {
    if (key.first == task && students.contains(key.second)) now.try_emplace(key, missing_like(mark));
  }
  std::vector<MarkChange> changes;
  for (const auto& [key, after] : now) {
    if (key.first != task && !before.contains(key)) continue;
    MarkChange change{key.second, students.at(key.second).handle,
                      before.contains(key) ? before.at(key) : missing_like(after), after};
    if (has_moved(change.before, after)) changes.push_back(std::move(change));
  }
  std::ranges::sort(changes, {}, [&](const MarkChange& change) {
    return std::tuple(change.after.result.task != task, change.after.result.task, change.handle);
  });
  return changes;
}

void append_changes(const CourseMarks& course, const std::string& task, StudentId student,
                    const MarkSnapshot& before, bool is_repeat, std::vector<MarkChange>& changes) {
  for (const auto& [key, after] : take_snapshot(course, task, student)) {
    const auto old = before.find(key);
    if (old != before.end() && (key.first == task || has_moved(old->second, after)))
      changes.push_back({student, course.directory().at(student).handle, old->second, after, is_repeat});
  }
}

}  // namespace warpgrade
