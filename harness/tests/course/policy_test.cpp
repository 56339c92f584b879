#include "course/policy/policy.hpp"

#include "tests/support/classroom.hpp"

namespace warpgrade::testing {
namespace {

unsigned days_late(const std::string& deadline, const std::string& handed_in, const std::string& more = "") {
  const TaskPolicy policy =
      parse_policy("time_zone: Europe/Rome\n" + more + "\ntasks: {lab: {deadline: '" + deadline + "'}}",
                   "course.yaml")
          .of("lab");
  return lateness_of(parse_moment(handed_in), *policy.deadline, policy).days;
}

TEST_CASE("policy: times are read as the platforms write them") {
  for (const char* text : {"Monday, 2 March 2026, 11:41 PM", "luned\u00ec, 2 marzo 2026, 23:41",
                           "Montag, 2. M\u00e4rz 2026, 23:41", "Mar 2, 2026 1141 PM", "2026-03-02T23:41",
                           "02.03.2026 23:41", "March 2, 2026 at 11:41\u202fpm"}) {
    CHECK(to_text(parse_moment(text)) == "2026-03-02 23:41");
  }
  CHECK(to_text(parse_moment("2 March 2026, 12:05 AM")) == "2026-03-02 00:05");
  for (const char* text : {"3/4/2026 10:00", "2026-02-30", "2026-03-02 25:00", "soon"})
    CHECK_FALSE(moment_in(text));
}

TEST_CASE("policy: a deadline includes its last minute and then days are begun") {
  CHECK(days_late("2026-03-02 23:59", "2026-03-02 23:59:59") == 0);
  CHECK(days_late("2026-03-02", "2026-03-02 22:59:59 Z") == 0);
  CHECK(days_late("2026-03-02", "2026-03-02 23:00:00 Z") == 1);
  CHECK(days_late("2026-03-02 23:59", "2026-03-03 23:59") == 1);
  CHECK(days_late("2026-03-02 23:59", "2026-03-04 00:00") == 2);
  CHECK(days_late("2026-03-02 23:59", "2026-03-03 00:14", "grace: 15\u00a0min") == 0);
  CHECK(days_late("2026-03-02 23:59", "2026-03-03 00:15", "grace: 15 min") == 1);
}

TEST_CASE("policy: a change of the clocks adds no late day") {
  CHECK(days_late("2026-10-24 23:59", "2026-10-25 23:30") == 1);
  CHECK(days_late("2026-10-24 23:59", "2026-10-26 00:01") == 2);
  CHECK(days_late("2026-03-28 23:59", "2026-03-30 00:30") == 1);
  CHECK(days_late("2026-10-25 02:30", "2026-10-25 02:15 +01:00") == 0);
  const TaskPolicy policy{.time_zone = "Europe/Rome", .deadline = parse_moment("2026-10-24 23:59 +02:00")};
  CHECK(to_text(*extended_deadline(policy, "2 days")) == "2026-10-26 23:59");
}

TEST_CASE("policy: the penalty has its limits") {
  CHECK(late_penalty({.per_day = 10}, 2, 50, 200) == 40);
  CHECK(late_penalty({.per_day = 10, .of_score = true}, 2, 50, 200) == 10);
  CHECK(late_penalty({.per_day = 10, .most = 30}, 9, 100, 100) == 30);
  CHECK(late_penalty({.per_day = 40}, 2, 50, 100) == 50);
  CHECK(late_penalty({.per_day = 1, .zero_after = 3}, 4, 80, 100) == 80);
}

TEST_CASE("policy: every mistake is named with its line") {
  const std::string error = error_of([] {
    parse_policy(
        "time_zone: Europe/Roma\ngrace: 15\nlate: {per_day: 110%}\ntasks:\n  lab: {dedline: x}\n  two: "
        "{deadline: 3/4/2026}\n",
        "course.yaml");
  });
  for (const char* part : {"course.yaml:1:", "'Europe/Rome'", "no length of time", "no percentage",
                           "did you mean 'deadline'", "either way round"})
    CHECK_SAYS(error, part);
  CHECK_SAYS(error_of([] { parse_policy("tasks: {lab: {deadline: 2026-03-02}}", "course.yaml"); }),
             "needs a time_zone");
  CHECK(parse_policy("# nothing yet\n", "course.yaml").scale == 100);
  CHECK(parse_policy(in_utf16("scale: 30\r\n"), "course.yaml").scale == 30);
}

}  // namespace
}  // namespace warpgrade::testing
