// The budget of late days, and dropping the lowest tasks.
#include "tests/support/term.hpp"

namespace warpgrade::testing {
namespace {

// Ada is two days late for both tasks. The one that is due later comes first in the alphabet.
struct LateTerm : Term {
  LateTerm() {
    write("course.yaml", budget);
    write("assignments/april/task.yaml", untimed_spec);
    hand_in("d1", "ada", "right");
    task_name = "april";
    grade("d1", "ada,2026-04-04 10:00\n");
  }

  GradeOutcome grade_earlier_task() {
    task_name = "scale";
    return grade("d1", "ada,2026-03-04 10:00\n");
  }

  const std::string budget = policy_text + "  april: {deadline: 2026-04-02}\nlate_days: 3\n";
};

SLOW_TEST_CASE_FIXTURE(LateTerm, "late days: they are spent in the order of the deadlines") {
  CHECK(scores() == "ada 100 graded");
  CHECK(lines_of_changes(grade_earlier_task().changes) ==
        "ada 100/100 -> 90/100: days from the budget 2 -> 1, late penalty 0 -> 10");
  CHECK(marks({}) == "ada 90 graded; ada 100 graded");
  const std::string history = output({"show", "april", "ada"});
  for (const char* part : {"2 days late, 1 covered by late days", "1 used here, 0 left"})
    CHECK_SAYS(history, part);
  CHECK_SAYS(output({"show"}), "late days of 3");
  CHECK_SAYS(output({"export", "--total"}),
             "late_days_used,late_days_left\nada,,,,,graded,95,100,90,100,3,0\n");
  CHECK(output({"export", "april"}).ends_with(",70,30,1,0\n"));

  CHECK_SAYS(output({"adjust", "scale", "ada", "--extend", "1 day", "--why", "ill"}), "late penalty 10 -> 0");
  CHECK(marks({}) == "ada 100 graded; ada 100 graded");
}

TEST_CASE_FIXTURE(LateTerm, "late days: each task's next grade lists once what an edited policy has moved") {
  grade_earlier_task();
  write("course.yaml", edited(budget, "late_days: 3", "late_days: 1"));
  CHECK(lines_of_changes(grade("d1").changes) ==
        "ada 100/100 -> 90/100: days from the budget 2 -> 1, late penalty 0 -> 10");
  CHECK(grade("d1").changes.empty());
  task_name = "april";
  CHECK(lines_of_changes(grade("d1").changes) ==
        "ada 90/100 -> 80/100: days from the budget 1 -> 0, late penalty 10 -> 20");
  write("course.yaml", edited(budget, "late_days: 3", "late_days: 0"));
  CHECK(grade("d1").changes.empty());
  write("course.yaml", edited(budget, "2026-04-02", "2026-04-04"));
  CHECK_SAYS(lines_of_changes(grade("d1").changes), "ada 80/100 -> 100/100: late days 2 -> 0");
}

TEST_CASE_FIXTURE(LateTerm, "late days: a released task keeps those that it had") {
  output({"release", "april"});
  grade_earlier_task();
  CHECK(marks({}) == "ada 100 graded; ada 90 graded");
  write("course.yaml", edited(budget, "late_days: 3", "late_days: 0"));
  CHECK(marks({}) == "ada 100 graded; ada 80 graded");
  task_name = "april";
  CHECK(regrade_for_good().changes.size() == 1);
  CHECK(scores() == "ada 80 graded");
}

TEST_CASE_FIXTURE(LateTerm, "late days: a task may take only so many and none where they cannot help") {
  grade_earlier_task();
  write("course.yaml", budget + "max_late_days: 1\n");
  CHECK(marks({}) == "ada 90 graded; ada 90 graded");
  write("course.yaml", edited(budget, "2026-03-02}", "2026-03-02, max_late_days: 1, late: {zero_after: 0}}"));
  CHECK(marks({}) == "ada 100 graded; ada 0 graded");
  CHECK(shown("ada")["late_days_left"] == 1);
}

TEST_CASE_FIXTURE(LateTerm, "late days: a withdrawal or a retired task gives them back") {
  grade_earlier_task();
  CHECK_SAYS(output({"withdraw", "scale", "--download", "d1"}), "days from the budget 1 -> 2");
  CHECK_SAYS(output({"retire", "scale"}), "days from the budget 1 -> 2");
  CHECK(marks({}) == "ada 100 graded");
}

TEST_CASE("totals: the lowest tasks are dropped but never the last or a protected one") {
  const Student student{{}, 1, "ada"};
  const auto total_under = [&](const std::string& policy) {
    Totals totals(parse_policy(policy, "course.yaml"));
    for (const auto& [name, score] : {std::pair("a", 2.0), {"b", 10.0}, {"c", 6.0}})
      totals.add({{.name = name}, {}, {{&student, Standing::graded, {}, {.score = score, .max = 10}}}});
    return totals.finish().at(0);
  };
  CHECK(total_under("").total.points == 60);
  CHECK(total_under("drop_lowest: 1").total.points == 80);
  CHECK(total_under("drop_lowest: 1").scores.at(0).is_dropped);
  CHECK(total_under("drop_lowest: 9").total.points == 100);
  CHECK(total_under("drop_lowest: 1\ntasks: {a: {droppable: false}}").total.points == 60);
  CHECK(total_under("drop_lowest: 1\ntasks: {a: {weight: 0}}").total.points == 100);
}

TEST_CASE_FIXTURE(LateTerm, "totals: a dropped task is shown as such") {
  grade_earlier_task();
  write("course.yaml", budget + "drop_lowest: 1\n");
  CHECK_SAYS(output({"show"}), "(90)");
  CHECK(output({"export", "--total"}).ends_with("dropped\nada,,,,,graded,100,100,90,100,3,0,april\n"));
  CHECK_SAYS(output({"show"}), "in parentheses");
  output({"retire", "april"});
  CHECK(output({"show"}).ends_with("graded\n"));
  output({"retire", "scale"});
  CHECK(output({"show"}) == "No task counts in the totals yet.\n");
}

}  // namespace
}  // namespace warpgrade::testing
