// Marks and adjustments while their task is edited, renamed or given another seed.
#include "tests/support/term.hpp"

namespace warpgrade::testing {
namespace {

struct GradedTerm : Term {
  GradedTerm() {
    hand_in("d1", "ada", "right");
    hand_in("d1", "ben", "careless");
    write("sheet.csv", "student,grade\nada,\nben,\n");
    grade("d1");
  }

  void check_refused(const std::string& names) const {
    CHECK_SAYS(refusal({"release", "scale"}), "older version of the task (" + names + ")");
    CHECK_SAYS(refusal({"export", "scale", "--fill", "sheet.csv"}), "nothing is filled in");
    CHECK_SAYS(refusal({"export", "--fill", "sheet.csv"}), "nothing is filled in");
    for (const char* command : {"report", "show", "export"})
      CHECK_SAYS(run({command, "scale"}).standard_error, "(" + names + ")");
  }
};

SLOW_TEST_CASE_FIXTURE(GradedTerm, "task changes: marks under an older task are named and not released") {
  set_spec(edited(edited(untimed_spec, "n: 100", "n: 101"), "points: 70", "points: 40"));
  check_refused("ada; ben");
  jobs_before_kill = 1;
  CHECK_THROWS_AS(grade("d1"), Killed);
  check_refused("ben");
  CHECK_SAYS(run({"show", "scale"}).standard_error, "1 mark of scale was made under an older version");
  CHECK_SAYS(run({"show", "scale", "ben"}).standard_error, "older version of the task (ben)");

  const TempFolder elsewhere;
  CHECK_SAYS(
      run_warpgrade({"release", "scale", "--db", path() / "gradebook.db"}, elsewhere.path()).standard_error,
      "(ben)");

  const std::string lines = lines_of_changes(grade("d1").changes);
  CHECK_SAYS(lines, "ada 100/100 -> 70/70: correct 70 -> 40, maximum 100 -> 70, the task has changed");
  CHECK_SAYS(lines, "ben 70/100 -> 40/70");
  CHECK_SAYS(output({"show", "scale", "ada"}), "100/100 -> 70/70");
  output({"release", "scale"});
}

TEST_CASE_FIXTURE(GradedTerm, "task changes: only an edit that can move a mark makes it outdated") {
  set_spec(untimed_spec + "severity: {out-of-bounds: warning}\n");
  check_refused("ben");
  set_spec(edited(untimed_spec, "Scale a vector", "Scaling"));
  output({"release", "scale"});
}

TEST_CASE_FIXTURE(GradedTerm, "task changes: an adjustment of a renamed criterion asks for review") {
  output({"adjust", "scale", "ben", "--criterion", "clean=20", "--why", "one slip"});
  set_spec(edited(untimed_spec, "clean: {points", "tidy: {points"));
  CHECK_SAYS(lines_of_changes(grade("d1").changes), "adjustment 1 (criterion clean 20) is for a criterion");
  CHECK(scores() == "ada 100 graded; ben 70 review");
  CHECK(shown("ben")["review_code"] == "criterion-removed");
  CHECK_SAYS(refusal({"adjust", "scale", "ben", "--settle", "as-is", "--why", "x"}), "--undo 1");
  output({"adjust", "scale", "ben", "--undo", "1", "--criterion", "tidy=20", "--why", "renamed"});
  CHECK(scores() == "ada 100 graded; ben 90 graded");
}

TEST_CASE_FIXTURE(GradedTerm,
                  "task changes: points for another maximum ask for review and percentages do not") {
  output({"adjust", "scale", "ben", "--score", "90", "--why", "oral exam"});
  output({"adjust", "scale", "ada", "--add", "-10%", "--why", "absent"});
  set_spec(edited(edited(untimed_spec, "points: 70", "points: 7"), "points: 30", "points: 3"));
  CHECK_SAYS(lines_of_changes(grade("d1").changes), "the score that staff set no longer applies");
  CHECK(scores() == "ada 9 graded; ben 7 review");
  CHECK_SAYS(shown("ben")["review_reason"].get<std::string>(), "adjustment 1 (score 90) was made out of 100");
  output({"adjust", "scale", "ben", "--score", "9", "--why", "oral exam"});
  CHECK(scores() == "ada 9 graded; ben 9 graded");
}

TEST_CASE_FIXTURE(GradedTerm, "task changes: a deduction that lapses is not worded as a gift") {
  output({"adjust", "scale", "ada", "--add", "-5", "--why", "absent"});
  set_spec(edited(untimed_spec, "points: 70", "points: 40"));
  CHECK_SAYS(lines_of_changes(grade("d1").changes), "-5 by staff no longer applies");
}

TEST_CASE_FIXTURE(GradedTerm, "task changes: manual marks belong to the attempt that was read") {
  set_spec(untimed_spec + "  style: {points: 10, manual: true}\n");
  grade("d1");
  write("style.csv", "student,points:style,why\nada,7,read it\nben,5,read it\n");
  output({"adjust", "scale", "--from", "style.csv"});
  hand_in("d2", "ada", "right, rewritten");
  hand_in("d2", "ben", "careless");
  CHECK_SAYS(lines_of_changes(grade("d2").changes), "needs another look");
  CHECK(scores() == "ada 100 review; ben 75 graded");
  output({"adjust", "scale", "--from", "style.csv"});
  CHECK(scores() == "ada 100 review; ben 75 graded");
  output({"adjust", "scale", "ada", "--criterion", "style=9", "--why", "read it again"});
  CHECK(scores() == "ada 109 graded; ben 75 graded");
  output({"withdraw", "scale", "ada", "--attempt", "2", "--apply", "--why", "not hers"});
  CHECK(scores() == "ada 107 graded; ben 75 graded");
}

TEST_CASE_FIXTURE(GradedTerm, "task changes: a renamed folder is noticed and joined with its old records") {
  grade("d1", "ada,2026-03-03 10:00\n");
  output({"adjust", "scale", "ben", "--criterion", "clean=20", "--why", "one slip"});
  fs::rename(path() / "assignments/scale", path() / "assignments/it's");
  write("course.yaml", edited(policy_text, "scale:", "it's:"));
  task_name = "it's";
  grade("d1");
  CHECK_SAYS(run({"export", "--total"}).standard_error, "'warpgrade rename scale NAME'");
  output({"retire", "scale"});
  CHECK_SAYS(output({"export", "--total"}), "max,score:it's\nada,,,,,graded,100,100,100\n");
  output({"retire", "scale", "--restore"});

  output({"rename", "scale", "it's"});
  CHECK(scores() == "ada 90 graded; ben 90 graded");
  const ProcessResult totals = run({"export", "--total"});
  CHECK_SAYS(totals.standard_output, "max,score:it's\n");
  CHECK(totals.standard_error.empty());
}

TEST_CASE_FIXTURE(GradedTerm, "task changes: a released task keeps its policy under a new name") {
  grade("d1", "ada,2026-03-03 10:00\n");
  output({"release", "scale"});
  output({"rename", "scale", "lab1"});
  CHECK(marks({"lab1"}) == "ada 90 graded; ben 70 graded");
  CHECK(marks({"lab1", "--changed"}).empty());
}

TEST_CASE_FIXTURE(GradedTerm, "task changes: a lost or changed secret seed is named and none is written") {
  fs::remove(path() / "secret-seed");
  for (const Words& command : {Words{"regrade", "scale"}, Words{"grade", "scale", "d1"}})
    CHECK_SAYS(refusal(command), "graded with another secret seed: secret-seed is missing");
  CHECK_FALSE(fs::exists(path() / "secret-seed"));
  write("secret-seed", "another\n");
  CHECK_SAYS(refusal({"regrade", "scale"}), "secret-seed has changed");
  output({"release", "scale"});
}

TEST_CASE_FIXTURE(GradedTerm, "show: it lists low scores that did real work on the GPU") {
  hand_in("d2", "cy", "broken");
  hand_in("d2", "dee", "idle");
  hand_in("d2", "eve", "right");
  grade("d2", "eve,2026-03-12 10:00\n");
  const std::string table = output({"show", "scale"});
  CHECK_SAYS(table, "still score under 40%; look before releasing:\nlook at cy: 0/100\n\n");
  write("course.yaml", policy_text + "flag_below: 75%\n");
  CHECK_SAYS(output({"show", "scale"}), "look at ben: 70/100, out-of-bounds\nlook at cy: 0/100\n\n");
  output({"adjust", "scale", "cy", "--score", "20", "--why", "looked"});
  CHECK(shown("cy")["flagged_low"] == false);
}

}  // namespace
}  // namespace warpgrade::testing
