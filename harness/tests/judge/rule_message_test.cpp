// The message of a rule that is not met.
#include "judge/scoring/rule_message.hpp"

#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

std::string message_for_rule(const std::string& condition) {
  const Variables variables = {{"makespan", 130}, {"serial_time", 130}, {"launches", 3}, {"n", 2}};
  return unmet_rule_message("lesson", Formula(condition, {"makespan", "serial_time", "launches", "n"}),
                            variables);
}

TEST_CASE("rule message: a counter against a bound is put into words before the formula") {
  CHECK(message_for_rule("makespan <= 0.8 * serial_time") ==
        "the time from the first copy or kernel to the end of the last is 130 \u00b5s, but must be at most "
        "104 \u00b5s\n"
        "lesson requires makespan <= 0.8 * serial_time, but makespan = 130, serial_time = 130");
  CHECK(line_of(message_for_rule("launches >= 1 && launches < min(n, 5)"), 1) ==
        "the number of launches is 3, but must be under 2");
  CHECK(line_of(message_for_rule("launches == 1"), 1) == "the number of launches is 3, but must be 1");
  CHECK(line_of(message_for_rule("4 * launches <= 3 * n"), 1) ==
        "the number of launches is 3, but must be at most 1.5");
}

TEST_CASE("rule message: any other condition is given only as it is stated") {
  for (const char* condition : {"n * launches <= n", "launches == 1 || launches == 2",
                                "(n > 1 && launches < 2)", "launches != 3", "n > 5", "launches - 3"})
    CHECK(message_for_rule(condition).starts_with("lesson requires"));
}

}  // namespace
}  // namespace warpgrade::testing
