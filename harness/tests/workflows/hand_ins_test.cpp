// Downloads that are repeated, old or mistaken, and what becomes of the hand-ins in them.
#include "tests/support/term.hpp"

namespace warpgrade::testing {
namespace {

TEST_CASE_FIXTURE(Term, "hand-ins: the same files after the deadline leave the timely hand-in standing") {
  hand_in("d1", "ada", "right");
  hand_in("d2", "ada", "right");
  grade("d1", "ada,2026-03-01 10:00\n");
  const GradeOutcome outcome = grade("d2", "ada,2026-03-06 10:00\n");
  CHECK(outcome.changes.empty());
  CHECK_SAYS(outcome.registration.remarks.at(0).text, "came at 2026-03-01 10:00 as attempt 1");
  for (const char* rule : {"latest", "best", "first"}) {
    write("course.yaml", policy_text + "attempt: " + rule + "\n");
    CHECK(scores() == "ada 100 graded");
  }
  const Json attempts = shown("ada")["attempts"];
  REQUIRE(attempts.size() == 2);
  CHECK(attempts[0]["handed_in"] == "2026-03-01 10:00");
  CHECK(attempts[1]["handed_in"] == "2026-03-06 10:00");
  write("course.yaml", policy_text);
  output({"withdraw", "scale", "ada", "--attempt", "1", "--apply", "--why", "a typo in the time"});
  CHECK(scores() == "ada 60 graded");
}

TEST_CASE_FIXTURE(Term, "hand-ins: grading an old download again moves nothing") {
  hand_in("d1", "ada", "careless");
  hand_in("d1", "ben", "right");
  hand_in("d2", "ada", "right");
  hand_in("d2", "ben", "right, and tidier");
  grade("d1", "ada,2026-03-01 10:00\nben,2026-03-04 10:00\n");
  CHECK_SAYS(lines_of_changes(grade("d2", "ben,2026-03-04 11:00\n").changes),
             "ada 70/100 -> 100/100: attempt 2 counts, clean 0 -> 30");
  const std::string settled = "ada 100 graded; ben 80 graded";
  CHECK(scores() == settled);
  CHECK(grade("d1").changes.empty());
  CHECK(grade("d1", "ben,2026-03-04 11:00\n").changes.empty());
  fs::copy(path() / "d1", path() / "copy", fs::copy_options::recursive);
  CHECK(grade("copy").changes.empty());
  hand_in("d1", "cy", "right");
  CHECK(grade("d1").changes.size() == 1);
  CHECK(scores() == settled + "; cy 100 graded");
  CHECK(gradebook.attempts("scale").size() == 5);
}

TEST_CASE_FIXTURE(Term, "hand-ins: a student who goes back to older files has a new attempt") {
  for (const char* source : {"right", "broken", "right"}) {
    hand_in("folder", "ada", source);
    grade("folder");
  }
  CHECK(scores() == "ada 100 graded");
  hand_in("newer", "ada", "broken");
  hand_in("newer", "ben", "right");
  grade("newer");
  CHECK(scores() == "ada 0 graded; ben 100 graded");
  CHECK(shown("ada")["attempt"] == 4);
}

TEST_CASE_FIXTURE(Term,
                  "hand-ins: a platform's upload keeps its own number and the time that staff gave it") {
  write("canvas1/roseada_101_5001_a.cu", "right");
  write("canvas2/roseada_LATE_101_5002_a.cu", "right");
  grade("canvas1");
  grade("canvas2");
  CHECK(gradebook.attempts("scale").size() == 2);
  CHECK(scores().ends_with(" 100 graded"));

  write("board/Lab_ben_attempt_2026-03-01-10-00-00_a.cu", "right");
  grade("board");
  grade("board", "ben,2026-03-04 10:00\n");
  grade("board");
  CHECK(scores().starts_with("ben 80 graded"));
  CHECK(gradebook.attempts("scale").size() == 3);
}

TEST_CASE_FIXTURE(Term, "hand-ins: whoever joins a team later is as late as the team") {
  write("roster.csv", "name,login,team\nAda Rossi,ada,\nBen Ito,ben,\n");
  output({"roster", "roster.csv"});
  hand_in("d1", "ada", "right");
  grade("d1", "ada,2026-03-06 10:00\n");
  write("roster.csv", "name,login,team\nAda Rossi,ada,Red\nBen Ito,ben,Red\n");
  output({"roster", "roster.csv"});
  CHECK_SAYS(lines_of_changes(grade("d1").changes), "Ben Ito - -> 60/100");
  CHECK(scores() == "Ada Rossi 60 graded; Ben Ito 60 graded");
  output({"withdraw", "scale", "ben", "--attempt", "1", "--apply", "--why", "another task's"});
  CHECK(scores() == "Ada Rossi 0 missing; Ben Ito 0 missing");
}

TEST_CASE_FIXTURE(Term, "withdraw: a download is previewed and withdrawn and restored with nothing deleted") {
  hand_in("d1", "ada", "right");
  hand_in("d1", "ben", "careless");
  hand_in("wrong", "ada", "broken");
  hand_in("wrong", "ben", "careless");
  hand_in("wrong", "stranger", "broken");
  grade("d1");
  grade("wrong");
  const std::string mistaken = "ada 0 graded; ben 70 graded; stranger 0 graded";
  CHECK(Json::parse(output({"withdraw", "scale", "--json"}))["downloads"].size() == 2);

  const std::string stored = read_file(path() / "gradebook.db");
  const std::string preview = output({"withdraw", "scale", "--download", "wrong/"});
  for (const char* part : {"2 attempts would be withdrawn; 1 kept", "attempt 1 counts", "2 marks would move"})
    CHECK_SAYS(preview, part);
  CHECK(read_file(path() / "gradebook.db") == stored);
  CHECK_SAYS(refusal({"withdraw", "scale", "--download", "wrong", "--apply"}), "--why");
  CHECK_SAYS(refusal({"withdraw", "scale", "--download", "nowhere"}), "has no download 'nowhere'");

  output({"withdraw", "scale", "--download", "2", "--apply", "--why", "it is for lab 3", "--who", "head TA"});
  CHECK(scores() == "ada 100 graded; ben 70 graded");
  const Json history = shown("ada");
  CHECK(history["attempts"][1]["withdrawn"] == true);
  CHECK(history["adjustments"][0]["why"] == "it is for lab 3");
  output({"show", "scale", "ada", "--sources", "kept", "--attempt", "2"});
  CHECK(read_file(path() / "kept/a.cu") == "broken");
  CHECK_SAYS(grade("wrong").registration.remarks.at(0).text, "stays withdrawn");
  CHECK(scores() == "ada 100 graded; ben 70 graded");
  CHECK_SAYS(refusal({"withdraw", "scale", "--download", "wrong"}), "withdrawn already");

  output({"withdraw", "scale", "--download", "wrong", "--restore", "--apply", "--why", "it was right"});
  CHECK(scores() == mistaken);
}

TEST_CASE_FIXTURE(Term, "withdraw: a task that had only a wrong download leaves the totals") {
  write("assignments/later/task.yaml", untimed_spec);
  hand_in("d1", "ada", "right");
  grade("d1");
  task_name = "later";
  grade("d1");
  output({"withdraw", "later", "--download", "d1", "--apply", "--why", "the wrong task"});
  CHECK(output({"export", "--total"}) ==
        "student,name,id,login,email,status,total,max,score:scale\nada,,,,,graded,100,100,100\n");
}

TEST_CASE_FIXTURE(Term, "withdraw: the right Moodle download finds its students after a wrong one") {
  write("wrong/Ada Rossi_501_assignsubmission_file/a.cu", "broken");
  write("right/Ada Rossi_777_assignsubmission_file/a.cu", "right");
  grade("wrong");
  output({"withdraw", "scale", "--download", "wrong", "--apply", "--why", "another assignment's"});
  grade("right");
  CHECK(scores() == "Ada Rossi 100 graded");
}

}  // namespace
}  // namespace warpgrade::testing
