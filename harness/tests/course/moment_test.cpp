// Dates, times and lengths of time as people and platforms write them.
#include "course/policy/moment.hpp"

#include <rapidcheck.h>

#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

using namespace std::chrono_literals;

std::string reading_of(const std::string& text) {
  const std::optional<Moment> moment = moment_in(text);
  return moment ? to_text(*moment) : "refused";
}

TEST_CASE("times: a day is read in many languages and spellings") {
  for (const std::string text :
       {"2026-03-05", "2026/3/5", "5.3.2026", "05. 03. 2026", "5-Mar-2026", "5 MARCH 2026", "March 5th, 2026",
        "Thu, Mar. 5 2026", "5. Marz 2026", "5. M\u00e4r. 2026", "jueves, 5 de marzo de 2026",
        "quinta-feira, 5 mar. 2026", "5 de mar\u00e7o de 2026", "donderdag, 5 maart 2026", "mar 5 mar 2026",
        "jeudi 5 mars 2026", "czwartek, 5 marca 2026"})
    CHECK_MESSAGE(reading_of(text) == "2026-03-05", text);
  CHECK(reading_of("1er f\u00e9vr. 2026") == "2026-02-01");
  CHECK(reading_of("3. J\u00e4nner 2026") == "2026-01-03");
  CHECK(reading_of("13/03/2026") == "2026-03-13");
  CHECK(reading_of("3/13/2026") == "2026-03-13");
  for (const std::string text :
       {"3/4/2026", "03-04-2026", "5.3.26", "5 jui 2026", "March 2026", "2026-03-055", ""})
    CHECK_MESSAGE(reading_of(text) == "refused", text);
}

TEST_CASE("times: a time of day is read with its zone") {
  const std::vector<std::pair<std::string, std::string>> times = {
      {"5pm", "02 17:00"},
      {"11:59 p.m.", "02 23:59"},
      {"11:59p.m.", "02 23:59"},
      {"12 AM", "02 00:00"},
      {"926 PM", "02 21:26"},
      {"105 PM", "02 13:05"},
      {"2341", "02 23:41"},
      {"23h41", "02 23:41"},
      {"23.41 Uhr", "02 23:41"},
      {"24:00", "03 00:00"},
      {"23:59 CET", "02 23:59 +01:00"},
      {"11:59 pm (PST)", "02 23:59 -08:00"},
      {"23:59 GMT+1", "02 23:59 +01:00"},
      {"23:41-08", "02 23:41 -08:00"},
      {"23:41:07.123456000 +0530", "02 23:41:07 +05:30"}};
  for (const auto& [typed, meant] : times) CHECK(reading_of("2026-03-02 " + typed) == "2026-03-" + meant);
  for (const std::string text : {"24:01", "13 pm", "23:60", "17", "23:59 CST", "23:59 CEST", "23:59 +15:00"})
    CHECK_MESSAGE(reading_of("2026-03-02 " + text) == "refused", text);
  CHECK_SAYS(error_of([] { parse_moment("2026-07-02 23:59 CET"); }), "'CET' is not one zone on that day");
  CHECK_SAYS(error_of([] { check_zone("PST"); }), "America/Los_Angeles");
}

TEST_CASE("times: a length of time is read whole or refused") {
  const std::vector<std::pair<std::string, Seconds>> lengths = {
      {"15 mins", 15min}, {"15 min.", 15min}, {"2 hrs", 2h},     {"1h30m", 90min}, {"1,5 h", 90min},
      {"0:15", 15min},    {"00:30", 30min},   {"48:00:00", 48h}, {"+2 Days", 48h}, {"1 day and 2 hours", 26h},
      {"0", 0s}};
  for (const auto& length : lengths) CHECK_MESSAGE(duration_in(length.first) == length.second, length.first);
  for (const std::string text :
       {"15", "15:00", "0:75", "0 pears", "1h30", "1 month", "2 h 1 day", "-1 h", ""})
    CHECK_MESSAGE(!duration_in(text), text);
}

TEST_CASE("times: every moment is read back from its own text") {
  CHECK(rc::check([] {
    const Seconds precision = *rc::gen::element<Seconds>(1s, 1min, 24h);
    const Seconds clock(*rc::gen::resize(100, rc::gen::inRange<std::int64_t>(0, 4'000'000'000)));
    Moment moment{clock - clock % precision, std::nullopt, precision};
    if (precision < 24h && *rc::gen::arbitrary<bool>()) moment.offset = *rc::gen::inRange(-48, 56) * 15min;
    RC_ASSERT(moment_in(to_text(moment)) == moment);
  }));
}

}  // namespace
}  // namespace warpgrade::testing
