// Values of course.yaml that could be misread.
#include "course/policy/policy.hpp"
#include "task/formula.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

std::string policy_error(const std::string& text) {
  return error_of([&] { parse_policy(text, "course.yaml"); });
}

TEST_CASE("policy: zero_after 0 gives nothing for any late work") {
  const CoursePolicy course =
      parse_policy("late: {zero_after: 0}\ntasks: {lab: {late: {zero_after: never}}}", "course.yaml");
  CHECK(course.usual.penalises_lateness());
  CHECK(late_penalty(course.usual.late, 0, 80, 100) == 0);
  CHECK(late_penalty(course.usual.late, 1, 80, 100) == 80);
  CHECK(late_penalty(course.of("lab").late, 18, 80, 100) == 0);
}

TEST_CASE("policy: a fraction without a percent sign is ambiguous") {
  CHECK_SAYS(policy_error("late: {per_day: 0.1}"), "could mean 10% or 0.1%");
  CHECK_SAYS(policy_error("late: {most: 0.5}"), "could mean 50% or 0.5%");
  CHECK(parse_policy("late: {per_day: 0.1%}", "course.yaml").usual.late.per_day == 0.1);
  CHECK(parse_policy("late: {per_day: 10}", "course.yaml").usual.late.per_day == 10);
}

TEST_CASE("policy: a copy that an earlier release froze is read as it was then") {
  const LatePenalty late =
      parse_policy("late: {per_day: 0.1, zero_after: 0}", "course.yaml", PolicyFormat::first).usual.late;
  CHECK(late.per_day == 0.1);
  CHECK_FALSE(late.zero_after);
}

TEST_CASE("policy: weights may be percentages if all of them are") {
  const CoursePolicy course =
      parse_policy("tasks: {a: {weight: 20%}, b: {weight: 80 %}, c: {weight: 0}}", "course.yaml");
  CHECK(course.weight_of("b") == 4 * course.weight_of("a"));
  CHECK_SAYS(policy_error("tasks: {a: {weight: 20%}, b: {weight: 0.8}}"), "other weights are percentages");
}

TEST_CASE("policy: a formula that is nested too deep gets a short error") {
  const std::string deep = std::string(100'000, '(') + "1" + std::string(100'000, ')');
  const std::string error = policy_error("scale: " + deep);
  CHECK_SAYS(error, "bad formula");
  CHECK(error.size() < 500);
  CHECK(error_of([&] { return Formula(std::string(90, 'x') + std::string(900, '+'), {}); }).size() < 500);
}

}  // namespace
}  // namespace warpgrade::testing
