#include "workflows/adjust.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

double points_between(const std::string& text, double max, double least) {
  const std::optional<double> points = points_in(text, max);
  if (!points || *points < least || *points > max)
    throw InputError(fmt::format("'{}' is no number of points from {} to {}", text, short_number(least),
                                 short_number(max)));
  return *points;
}

// Fills in what only the record can tell, and throws InputError if the adjustment makes no sense.
class AdjustmentCheck {
 public:
  AdjustmentCheck(const Mark& mark, const Record& record, const TaskPolicy& policy)
      : mark_(mark), record_(record), policy_(policy) {}

  void complete(Adjustment& adjustment) const {
    const double max = mark_.result.max;
    if (trim(adjustment.why).empty()) throw InputError("every adjustment needs its reason: give --why");
    if (adjustment.action == Action::score) points_between(adjustment.value, max, 0);
    if (adjustment.action == Action::add || adjustment.action == Action::correction) {
      need_attempt();
      points_between(adjustment.value, max, adjustment.action == Action::add ? -max : 0);
    }
    if (adjustment.action == Action::score || adjustment.action == Action::add) adjustment.out_of = max;
    if (adjustment.action == Action::criterion) complete_criterion(adjustment);
    if (adjustment.action == Action::extend) check_extension(adjustment.value);
    if (adjustment.action == Action::late_days &&
        (!is_digits(adjustment.value) || adjustment.value.size() > 4))
      throw InputError(fmt::format("'{}' is no whole number of days", adjustment.value));
    if (adjustment.action == Action::settle) adjustment.attempt = attempt_to_settle(adjustment.value);
    if (adjustment.action == Action::attempt) adjustment.attempt = attempt_numbered(adjustment.value);
    if (adjustment.action == Action::undo) check_undo(adjustment.value);
  }

 private:
  void need_attempt() const {
    if (mark_.attempt == 0)
      throw InputError(
          fmt::format("{} has handed in nothing; --score gives points all the same", mark_.student->handle));
  }

  void complete_criterion(Adjustment& adjustment) const {
    need_attempt();
    const std::vector<CriterionResult>& criteria = mark_.result.criteria;
    if (criteria.empty())
      throw InputError(
          fmt::format("{} has no criteria, as the attempt is not graded; 'warpgrade show' says why",
                      mark_.student->handle));
    const auto criterion = std::ranges::find(criteria, adjustment.subject, &CriterionResult::id);
    if (criterion == criteria.end()) {
      std::vector<std::string> ids;
      std::ranges::transform(criteria, std::back_inserter(ids), &CriterionResult::id);
      throw InputError(
          fmt::format("there is no criterion '{}'{}", adjustment.subject, suggest(adjustment.subject, ids)));
    }
    points_between(adjustment.value, criterion->max, -criterion->max);
    adjustment.out_of = criterion->max;
    adjustment.attempt = std::ranges::find(record_.attempts, mark_.attempt, &Attempt::number)->id;
  }

  void check_extension(const std::string& value) const {
    if (!duration_in(value) && !moment_in(value))
      throw InputError(fmt::format(
          "'{}' is neither a length of time, such as 2 days, nor a time, such as 2027-03-02 23:59", value));
    if (!policy_.deadline)
      throw InputError(
          fmt::format("task '{}' has no deadline to extend; course.yaml sets one", mark_.result.task));
    if (lateness_of(*policy_.deadline, *extended_deadline(policy_, value), policy_).by > Seconds())
      throw InputError(fmt::format("{} is before the deadline, {}", value, to_text(*policy_.deadline)));
  }

  AttemptId attempt_to_settle(const std::string& how) const {
    if (how != "as-is" && how != "full")
      throw InputError(fmt::format("a review is settled 'as-is' or 'full', not '{}'", how));
    if (mark_.review.reason == ReviewReason::late_without_time)
      throw InputError(
          fmt::format("{} is marked late, and no time tells by how much: settle that with --late-days",
                      mark_.student->handle));
    if (mark_.review.adjustment)
      throw InputError(
          fmt::format("adjustment {0} no longer fits {1}'s mark: give the points again, or use --undo {0}",
                      mark_.review.adjustment->id, mark_.student->handle));
    const bool was_settled = std::ranges::count(record_.adjustments, Action::settle, &Adjustment::action) > 0;
    if (mark_.standing != Standing::review && !was_settled)
      throw InputError(fmt::format("{} awaits no review", mark_.student->handle));
    return mark_.open_attempt != 0 ? mark_.open_attempt : mark_.graded_attempt;
  }

  AttemptId attempt_numbered(const std::string& number) const {
    for (const Attempt* attempt : in_order_of_arrival(record_.attempts)) {
      if (std::to_string(attempt->number) == number) return attempt->id;
    }
    throw InputError(
        fmt::format("{} has handed in no attempt {}, or it is withdrawn", mark_.student->handle, number));
  }

  void check_undo(const std::string& number) const {
    const auto is_it = [&](const Adjustment* one) {
      return std::to_string(one->id) == number && one->action != Action::regrade;
    };
    if (std::ranges::none_of(in_force(record_.adjustments), is_it))
      throw InputError(fmt::format("{} has no adjustment {} to undo; 'warpgrade show' lists them",
                                   mark_.student->handle, number));
  }

  const Mark& mark_;
  const Record& record_;
  const TaskPolicy& policy_;
};

// Entering a file a second time must not add its points twice. Nor may it confirm, unread, the points that
// were given for another attempt or another maximum; typing them again does.
bool is_repeat(const Adjustment& adjustment, const Record& record, bool is_from_file) {
  const bool adds_up = adjustment.action == Action::add || adjustment.action == Action::comment ||
                       adjustment.value.starts_with('+') || adjustment.value.starts_with('-');
  const auto replaces = [](Action action) { return action == Action::excuse ? Action::score : action; };
  bool found = false;
  for (const Adjustment* earlier : in_force(record.adjustments)) {
    if (replaces(earlier->action) != replaces(adjustment.action) || earlier->subject != adjustment.subject)
      continue;
    const bool is_for_the_same =
        (is_from_file && adjustment.action != Action::settle) ||
        (earlier->attempt == adjustment.attempt && earlier->out_of == adjustment.out_of);
    const bool is_same = is_for_the_same && std::tie(earlier->action, earlier->value, earlier->why) ==
                                                std::tie(adjustment.action, adjustment.value, adjustment.why);
    found = is_same || (found && adds_up);
  }
  return found;
}

// A team's members each have a copy of an adjustment, under a number of their own.
std::optional<Adjustment> teammates_undo(Adjustment undo, const Record& own, const Record& teammate) {
  const auto undone = std::ranges::find(own.adjustments, undo.value,
                                        [](const Adjustment& one) { return std::to_string(one.id); });
  for (const Adjustment* other : in_force(teammate.adjustments)) {
    if (std::tie(other->action, other->subject, other->value, other->why) !=
        std::tie(undone->action, undone->subject, undone->value, undone->why))
      continue;
    undo.value = std::to_string(other->id);
    return undo;
  }
  return std::nullopt;
}

void enter_request(const CourseMarks& course, const AdjustRequest& request, bool alone,
                   std::vector<MarkChange>& changes) {
  Gradebook& gradebook = course.gradebook();
  const TaskPolicy policy = course.policy_of(course.task(request.task));
  const std::vector<StudentId> students = students_meant(course, request.task, request.student, alone);
  const auto record_of = [&](StudentId student) { return gradebook.records(request.task, student)[student]; };
  for (const StudentId student : students) {
    const MarkSnapshot before = take_snapshot(course, request.task, student);
    bool is_all_repeated = true;
    for (std::optional<Adjustment> adjustment : request.adjustments) {
      const Record record = record_of(student);
      // An excuse is a person's own, unless it is given to a team by its name.
      if (student != students.front() && adjustment->action == Action::excuse &&
          !course.directory().candidates_for(request.student).empty())
        continue;
      if (student != students.front() && adjustment->action == Action::undo)
        adjustment = teammates_undo(*adjustment, record_of(students.front()), record);
      if (!adjustment) continue;
      adjustment->student = student;
      AdjustmentCheck(course.mark_for(request.task, student), record, policy).complete(*adjustment);
      if (is_repeat(*adjustment, record, !request.place.empty())) continue;
      gradebook.add_adjustment(request.task, *adjustment);
      is_all_repeated = false;
    }
    if (!is_all_repeated || student == students.front())
      append_changes(course, request.task, student, before, is_all_repeated, changes);
  }
}

}  // namespace

std::vector<StudentId> students_meant(const CourseMarks& course, const std::string& task,
                                      const std::string& student, bool alone) {
  const Directory& directory = course.directory();
  const auto team_of = [&](StudentId member) {
    const std::vector<Attempt> attempts = course.gradebook().attempts(task, member);
    const std::vector<const Attempt*> own = in_order_of_arrival(attempts);
    return own.empty() ? directory.at(member).team_in(task) : own.back()->arrival.team;
  };
  std::vector<StudentId> students;
  std::string team = student;
  if (alone || !directory.candidates_for(student).empty()) {
    students = {directory.named(student)};
    team = alone ? "" : team_of(students.front());
  }
  if (folded(team).empty()) return students.empty() ? std::vector{directory.named(student)} : students;
  std::map<StudentId, std::string> teams;
  for (const auto& [number, member] : directory.students()) teams[number] = member.team_in(task);
  for (const Attempt& attempt : course.gradebook().attempts(task))
    teams[attempt.student] = attempt.arrival.team;
  for (const auto& [member, name] : teams) {
    if (folded(name) == folded(team) && std::ranges::count(students, member) == 0) students.push_back(member);
  }
  return students.empty() ? std::vector{directory.named(student)} : students;
}

std::vector<MarkChange> enter_requests(const CourseMarks& course, const std::vector<AdjustRequest>& requests,
                                       bool alone) {
  std::vector<MarkChange> changes;
  course.gradebook().change([&] {
    std::vector<std::string> problems;
    for (const AdjustRequest& request : requests) {
      try {
        enter_request(course, request, alone, changes);
      } catch (const InputError& problem) {
        problems.push_back(request.place.empty() ? problem.what()
                                                 : fmt::format("{}: {}", request.place, problem.what()));
      }
    }
    if (!problems.empty())
      throw InputError(fmt::format("{}{}", fmt::join(problems, "\n"),
                                   requests.size() > 1 ? "\nnothing has been changed" : ""));
  });
  return changes;
}

}  // namespace warpgrade
