#include "course/marks/course_marks.hpp"
#include "output/terminal/wording.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

struct Marking {
  Student student{{}, 1, "student"};
  Record record;
  TaskPolicy policy{.time_zone = "UTC", .deadline = parse_moment("2026-03-02"), .late = {.per_day = 10}};

  // Of 100 points, 20 are for a second criterion.
  Attempt& hand_in(double first_points, const std::string& day, Verdict second = Verdict::passed) {
    const auto number = static_cast<unsigned>(record.attempts.size() + 1);
    const double earned = second == Verdict::passed ? 20 : 0;
    Result result{.status = second == Verdict::review ? Status::review : Status::graded,
                  .score = first_points + earned,
                  .max = 100,
                  .pending = 20 - earned};
    result.criteria = {
        {.id = "first", .status = Verdict::partial, .points = first_points, .max = 80},
        {.id = "second", .status = second, .points = earned, .max = 20, .pending = 20 - earned}};
    return record.attempts.emplace_back(Attempt{.id = number,
                                                .number = number,
                                                .arrival = {.time = moment_in(day)},
                                                .grading = Grading{number, "today", result}});
  }
  void adjust(Action action, const std::string& value, const std::string& subject = "",
              AttemptId attempt = 0) {
    record.adjustments.push_back({.action = action,
                                  .value = value,
                                  .subject = subject,
                                  .attempt = attempt,
                                  .id = std::ssize(record.adjustments) + 1});
  }
  Mark mark(Unassessed unassessed = Unassessed::stay) const {
    return mark_of(student, {.name = "lab", .max = 100}, record, policy, unassessed);
  }
  std::string outcome(Unassessed unassessed = Unassessed::stay) const {
    const Mark found = mark(unassessed);
    double sum = 0;
    for (const MarkStep& step : found.steps) sum += step.points;
    CHECK(sum == doctest::Approx(found.result.score));
    return fmt::format("{} {}", found.result.score, name_of(found.standing));
  }
};

TEST_CASE_FIXTURE(Marking, "marks: the policy says which attempt counts and staff can choose another") {
  CHECK(outcome() == "0 missing");
  hand_in(80, "2026-03-05");
  hand_in(30, "2026-03-01");
  hand_in(60, "2026-03-02");
  CHECK(outcome() == "70 graded");
  policy.attempt = CountedAttempt::first;
  CHECK(outcome() == "50 graded");
  policy.attempt = CountedAttempt::best;
  CHECK(outcome() == "80 graded");
  adjust(Action::extend, "3 days");
  CHECK(outcome() == "100 graded");
  adjust(Action::attempt, "2", "", 2);
  CHECK(outcome() == "50 graded");
}

TEST_CASE_FIXTURE(Marking, "marks: adjustments add up in their order and can be undone") {
  hand_in(40, "2026-03-03");
  adjust(Action::criterion, "+10", "first");
  CHECK(outcome() == "60 graded");
  adjust(Action::add, "45%");
  CHECK(outcome() == "100 graded");
  CHECK(mark().result.bonus == 5);
  adjust(Action::score, "77,5");
  adjust(Action::add, "-100");
  CHECK(outcome() == "0 graded");
  adjust(Action::undo, "4");
  CHECK(outcome() == "77.5 graded");
  adjust(Action::excuse, "");
  CHECK(mark().standing == Standing::excused);
}

TEST_CASE_FIXTURE(Marking,
                  "marks: unassessed points are rescaled before lateness and never where a person must act") {
  Result& result = hand_in(40, "2026-03-03", Verdict::pending).grading->result;
  CHECK(outcome() == "30 pending");
  CHECK(outcome(Unassessed::zero) == "30 graded");
  CHECK(outcome(Unassessed::rescale) == "40 graded");
  result.criteria[1].manual = true;
  CHECK(outcome(Unassessed::rescale) == "30 pending");
  adjust(Action::add, "60");
  CHECK((outcome() == "90 pending" && mark().result.pending == 10 && mark().result.bonus == 0));
  record.adjustments.clear();
  adjust(Action::criterion, "15", "second");
  CHECK(outcome() == "45 graded");
}

TEST_CASE_FIXTURE(Marking, "marks: a review is settled for its own attempt only") {
  hand_in(40, "2026-03-01", Verdict::review);
  CHECK(outcome(Unassessed::rescale) == "40 review");
  adjust(Action::settle, "full", "", 1);
  CHECK(outcome() == "60 graded");
  adjust(Action::settle, "as-is", "", 1);
  CHECK(outcome() == "40 graded");
  hand_in(50, "2026-03-02", Verdict::review);
  CHECK(outcome() == "50 review");
}

TEST_CASE_FIXTURE(Marking, "marks: an attempt that is not judged leaves the earlier score standing") {
  hand_in(40, "2026-03-01");
  hand_in(0, "2026-03-02", Verdict::review).grading->result.findings = {{FindingKind::grader_fault}};
  CHECK(outcome() == "60 review");
  record.attempts.back().grading.reset();
  CHECK(outcome() == "60 review");
  CHECK(outcome(Unassessed::zero) == "60 graded");
}

TEST_CASE_FIXTURE(Marking, "marks: late without a time awaits a number of days") {
  hand_in(80, "").arrival.marked_late = true;
  CHECK(outcome() == "100 review");
  adjust(Action::late_days, "2");
  CHECK(outcome() == "80 graded");
  record.adjustments.clear();
  policy.late = {};
  CHECK(outcome() == "100 graded");
}

TEST_CASE_FIXTURE(Marking, "marks: the total weighs the tasks and leaves out an excused one") {
  Totals totals(parse_policy("scale: 30\ntasks: {a: {weight: 3}, c: {weight: 10}}", "course.yaml"));
  totals.add(
      {{.name = "a"},
       {},
       {{.student = &student, .standing = Standing::graded, .result = {.score = 8, .max = 10, .bonus = 5}}}});
  totals.add({{.name = "b"}});
  totals.add(
      {{.name = "c"}, {}, {{.student = &student, .standing = Standing::excused, .result = {.max = 100}}}});
  CHECK(totals.finish().at(0).total.points == 18);
  CHECK(totals.finish().at(0).total.standing == Standing::graded);
}

TEST_CASE_FIXTURE(Marking, "marks: a review names its own cause") {
  Result& result = hand_in(40, "2026-03-01", Verdict::review).grading->result;
  result.review_cause = ReviewCause::implausible_time;
  CHECK(mark().review.reason == ReviewReason::implausible_time);
  CHECK(review_text(mark()) == "its time on the GPU is implausible");
  // A result of the first release has no cause, and one without a finding can only have had this one.
  result.review_cause = ReviewCause::none;
  CHECK(decode_result(encode_result(result)).review_cause == ReviewCause::implausible_time);
}

TEST_CASE_FIXTURE(Marking, "marks: an attempt without a time does not upset the order of those with one") {
  hand_in(10, "");
  hand_in(60, "2026-03-02");
  hand_in(30, "2026-03-01");
  CHECK(outcome() == "80 graded");
}

}  // namespace
}  // namespace warpgrade::testing
