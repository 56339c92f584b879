// adjust, release, regrade, show and roster, as staff use them.
#include "tests/support/classroom.hpp"

namespace warpgrade::testing {
namespace {

struct GradedClass : Classroom {
  GradedClass() {
    write("course.yaml", policy);
    write("roster.csv", "name,login,team\nAda Rossi,ada,\nBen Ito,ben,Red\nCy Park,cy,Red\nDee Rao,dee,\n");
    write("times.csv", "login,time\nada,2026-03-03 10:00\nben,2026-03-01 10:00\n");
    write("submissions/scale/ada.cu", right);
    write("submissions/scale/ben.cu", careless);
    output({"roster", "roster.csv"});
    output({"grade", "scale", "--times", "times.csv"});
  }

  const std::string policy = "time_zone: UTC\nlate: {per_day: 10%}\ntasks: {scale: {deadline: 2026-03-02}}\n";
  const std::string at_first = "Ada Rossi 90 graded; Ben Ito 70 graded; Cy Park 70 graded; Dee Rao 0 missing";
};

SLOW_TEST_CASE_FIXTURE(GradedClass,
                       "adjust: decisions are signed and shared by a team and survive grading again") {
  CHECK(marks() == at_first);
  CHECK_SAYS(refusal({"adjust", "scale", "ada", "--add", "1"}), "--why");
  CHECK_SAYS(refusal({"adjust", "scale", "ada", "--score", "101", "--why", "x"}), "from 0 to 100");
  CHECK_SAYS(refusal({"adjust", "scale", "ada", "--criterion", "claen=1", "--why", "x"}),
             "did you mean 'clean'");
  CHECK_SAYS(refusal({"adjust", "scale", "ada", "--extend", "2026-03-01", "--why", "x"}),
             "before the deadline");
  output({"adjust", "scale", "ada", "--extend", "1 day", "--who", "head TA", "--why", "was ill"});
  output({"adjust", "scale", "cy", "--criterion", "clean=10", "--why", "one slip"});
  output({"adjust", "scale", "ben", "--add", "-5", "--alone", "--why", "absent"});
  output({"adjust", "scale", "dee", "--score", "50", "--why", "oral exam"});
  output({"grade", "scale", "--fresh"});
  CHECK(marks() == "Ada Rossi 100 graded; Ben Ito 75 graded; Cy Park 80 graded; Dee Rao 50 graded");

  const Json entry = Json::parse(output({"show", "scale", "ada", "--json"}))["adjustments"][0];
  CHECK((entry["who"] == "head TA" && entry["why"] == "was ill" &&
         entry["when"].get<std::string>().ends_with("Z")));
  output({"adjust", "scale", "cy", "--undo", "2", "--why", "mistaken"});
  CHECK(marks() == "Ada Rossi 100 graded; Ben Ito 65 graded; Cy Park 70 graded; Dee Rao 50 graded");
  CHECK_SAYS(output({"show", "scale", "ben"}), "criterion clean 10 (undone)");
}

SLOW_TEST_CASE_FIXTURE(GradedClass, "adjust: a file is entered whole or not at all and only once") {
  set_spec(untimed_spec + "  style: {points: 10, manual: true}\n");
  output({"grade", "scale"});
  const std::string unmarked = marks();
  CHECK(unmarked == "Ada Rossi 89 pending; Ben Ito 70 pending; Cy Park 70 pending; Dee Rao 0 missing");
  const std::string rows =
      "Student;points:style;Add;Excuse;Why\r\nada;7,5;;;read it\r\nRed;10;2;no;read it\r\ndee;;;yes;ill\r\n";
  write("changes.csv", rows + "eve;1;;;typo\r\nada;11;;;typo\r\n");
  const std::string error = refusal({"adjust", "scale", "--from", "changes.csv"});
  CHECK_SAYS(error, "changes.csv:5: there is no student 'eve'");
  CHECK_SAYS(error, "changes.csv:6: '11'");
  CHECK(marks() == unmarked);
  write("changes.csv", rows);
  for (int round = 0; round < 2; ++round) {
    output({"adjust", "scale", "--from", "changes.csv"});
    CHECK(marks() == "Ada Rossi 96.5 graded; Ben Ito 82 graded; Cy Park 82 graded; Dee Rao 0 excused");
  }
}

SLOW_TEST_CASE_FIXTURE(GradedClass,
                       "adjust: a corrected copy counts with its penalty and the original's time") {
  const std::string misnamed = edited(right, "void scale(", "void Scale(");
  write("submissions/scale/ada.cu", misnamed);
  output({"grade", "scale", "--times", "times.csv"});
  CHECK(marks().starts_with("Ada Rossi 0 graded"));
  write("fixed.cu", right);
  const Words correct = {"adjust",    "scale", "ada",   "--corrected",  "fixed.cu",
                         "--penalty", "5%",    "--why", "only misnamed"};
  output(correct);
  CHECK_SAYS(output(correct), "entered before");
  output({"grade", "scale"});
  CHECK(marks().starts_with("Ada Rossi 85 graded"));
  output({"show", "scale", "ada", "--sources", "graded"});
  output({"show", "scale", "ada", "--sources", "original", "--attempt", "2"});
  CHECK(read_file(path() / "graded/fixed.cu") == right);
  CHECK(read_file(path() / "original/ada.cu") == misnamed);
  CHECK_SAYS(refusal({"show", "scale", "ada", "--sources", "submissions"}), "new or empty folder");
}

SLOW_TEST_CASE_FIXTURE(GradedClass, "release: only adjust and regrade move a released mark") {
  CHECK_SAYS(refusal({"export", "scale", "--changed"}), "has none");
  output({"release", "scale"});
  write("course.yaml", edited(policy, "10%", "20%"));
  set_spec(untimed_spec + "severity: {out-of-bounds: warning}\n");
  CHECK_SAYS(refusal({"grade", "scale"}), "frozen");
  CHECK(marks() == at_first);
  CHECK(marks({"scale", "--changed"}).empty());
  output({"adjust", "scale", "cy", "--score", "75", "--alone", "--why", "appeal"});
  CHECK(marks({"scale", "--changed"}) == "Cy Park 75 graded");

  write("late/dee.cu", careless);
  const std::string before = read_file(path() / "gradebook.db");
  const std::string preview = output({"regrade", "scale", "late"});
  for (const char* part :
       {"late penalty 10 -> 20", "clean 0 -> 30", "attempt 1 counts", "3 marks would move, 1 of them down"})
    CHECK_SAYS(preview, part);
  CHECK(read_file(path() / "gradebook.db") == before);
  CHECK_SAYS(refusal({"regrade", "scale", "--apply"}), "--why");
  output({"regrade", "scale", "late", "--apply", "--why", "not taught yet"});
  CHECK(marks({"scale", "--changed"}) ==
        "Ada Rossi 80 graded; Ben Ito 100 graded; Cy Park 75 graded; Dee Rao 100 graded");
  const std::string history = output({"show", "scale", "ben"});
  for (const char* part : {"with 70 points", "regrade 70/100 -> 100/100: clean 0 -> 30", "not taught yet"})
    CHECK_SAYS(history, part);
  output({"release", "scale"});
  CHECK(marks({"scale", "--changed"}).empty());
}

SLOW_TEST_CASE_FIXTURE(GradedClass, "grade: a doubtful entry is listed and stays settled") {
  write("submissions/scale/dee/new.cu", right);
  write("submissions/scale/dee/old.cu", broken);
  CHECK_SAYS(output({"grade", "scale"}, 2),
             "dee/new.cu and dee/old.cu both define scale; leave one out with --skip");
  output({"grade", "scale", "--skip", "dee/old.cu"});
  output({"grade", "scale"});
  CHECK(marks().ends_with("Dee Rao 100 graded"));

  write("submissions/scale/final-v2.cu", broken);
  CHECK_SAYS(run({"grade", "scale"}).standard_error,
             "not on the roster; if it is somebody who is, add --match 'final-v2.cu=STUDENT'");
  write("roster.csv", "name,login\nEve Gray,eve\n");
  output({"roster", "roster.csv"});
  output({"grade", "scale", "--match", "final-v2.cu=eve"});
  CHECK(marks().ends_with("Dee Rao 100 graded; Eve Gray 0 graded"));
}

}  // namespace
}  // namespace warpgrade::testing
