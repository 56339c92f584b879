// A task's own checker.
#include "tests/judge/courses/course_copy.hpp"

namespace warpgrade::testing {
namespace {

SLOW_TEST_CASE("checker: it decides a program's case and its messages reach the right people") {
  const CourseCopy course("course-library");
  course.edit_spec("program:\n", "checker: check.sh\nprogram:\n  stdin: the input\n");
  course.write(
      "check.sh",
      "#!/bin/sh\r\n"
      "grep -q 'the input' \"$1\" && grep -q accepted \"$2\" && test -s case/want.txt || exit 1\r\n"
      "grep -q accepted && exit 42\r\n"
      "echo 'mind the sign' > \"$3\"teammessage.txt; echo 'only for staff' > \"$3\"judgemessage.txt\r\n"
      "exit 43\r\n");
  CHECK(course.check(course.text("good.cu")).score == 100);
  const Result bad = course.check(course.text("bad.cu"));
  CHECK(bad.score == 0);
  CHECK_SAYS(finding_of(bad.findings, FindingKind::wrong_answer).message, "mind the sign");
  CHECK(!contains(describe(bad.findings), "only for staff"));

  const Task task = load_task(course.path());
  const CaseRun run =
      AnswerCheck(task, machine().confinement).judge(task.cases[0], {.answer = "no"}, "accepted");
  CHECK(run.checker_notes == "only for staff");
}

SLOW_TEST_CASE("checker: one that crashes or hangs gives review") {
  const CourseCopy course("course-library");
  course.edit_spec("program:\n", "checker: check\nprogram:\n");
  course.write("check", "exit 0\n");
  const Result result = course.check(course.text("good.cu"));
  CHECK(result.status == Status::review);
  CHECK_SAYS(finding_of(result.findings, FindingKind::grader_fault).message,
             "checker check exited with status 0");

  for (const char* script : {"kill -SEGV $$\n", "sleep 600\n", "#!/no/such/interpreter\n"}) {
    course.write("check", script);
    const Task task = load_task(course.path());
    const CaseRun run = AnswerCheck(task, machine().confinement).judge(task.cases[0], {.answer = ""}, "");
    CHECK_MESSAGE(run.outcome == Outcome::unjudged, script);
    CHECK(has_kind(run.findings, FindingKind::grader_fault));
  }
}

SLOW_TEST_CASE("checker: verify shows why it has crashed or rejected the reference") {
  const Course course;
  course.set_spec(Course::spec + "checker: check.sh\n");
  for (const char* script : {"echo 'line 3: no such key' >&2; exit 1",
                             "echo 'line 3: no such key' > $3judgemessage.txt; exit 43"}) {
    course.write("assignments/scale/check.sh", script);
    const ProcessResult verified = course.run({"verify", "scale", "--backend", "sim"});
    CHECK(verified.code != 0);
    CHECK_SAYS(verified.standard_output + verified.standard_error, "line 3: no such key");
  }
}

SLOW_TEST_CASE("checker: a function's inputs and answers come as lines of numbers") {
  const Course course;
  course.set_spec(Course::spec + "checker: any-order.sh\n");
  course.write("assignments/scale/any-order.sh",
               "grep -q '^n [0-9]*$' \"$1\" && grep -q '^in ' \"$1\" && grep -q '^out ' \"$2\" || exit 1\n"
               "[ \"$(tr ' ' '\\n' | sort)\" = \"$(tr ' ' '\\n' < \"$2\" | sort)\" ] && exit 42\n"
               "exit 43\n");
  const Result reversed = course.check(edited(Course::solution, "out[i]", "out[n - 1 - i]"));
  CHECK_MESSAGE(criterion(reversed, "correct").status == Verdict::passed, describe(reversed.findings));
  const Result wrong = course.check(edited(Course::solution, "out[i] =", "out[i] = 1 +"));
  CHECK(criterion(wrong, "correct").points == 0);
}

}  // namespace
}  // namespace warpgrade::testing
