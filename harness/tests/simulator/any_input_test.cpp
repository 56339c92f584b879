// The fuzz targets on seeded input. That none crashes, hangs or throws is the test; the counts show that the
// input gets far enough for that to mean something.
#include <random>

#include "tests/support/testing.hpp"
#include "tools/fuzz/fake_program.hpp"
#include "tools/fuzz/targets.hpp"

namespace warpgrade::testing {
namespace {

std::string tour() {
  return read_file(repository("harness/tools/fuzz/seeds/tour.ptx"));
}

TEST_CASE("any input: the seed kernel is correct") {
  const SimulatorReport report = fuzz::feed_ptx(tour()).report;
  CHECK_MESSAGE(report.findings.empty(), describe(report.findings));
  CHECK(report.profile.totals[Counter::global_atomics] == 96);
}

SLOW_TEST_CASE("any input: changed PTX runs or is refused") {
  std::mt19937 random(1);
  const std::string seed = tour();
  std::set<std::string> kinds;
  int launched = 0;
  for (int round = 0; round < 1500; ++round) {
    const SimulatorReport report = fuzz::feed_ptx(fuzz::with_word_replaced(seed, random())).report;
    kinds.merge(kinds_in(report.findings));
    launched += static_cast<int>(report.profile.totals[Counter::launches]);
  }
  CHECK(launched > 300);
  for (const char* kind : {"error unsupported", "error out-of-bounds", "error uninitialized-read"})
    CHECK_MESSAGE(kinds.contains(kind), kind);
}

TEST_CASE("any input: a changed fat binary is read or refused") {
  std::mt19937 random(2);
  const std::string seed = fuzz::wrap_ptx(".version 8.0") + fuzz::wrap_ptx(".target sm_80");
  REQUIRE(fuzz::feed_fat_binary(seed) == 2);
  int refused = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string bytes = seed.substr(0, round % 4 == 0 ? 1 + random() % seed.size() : seed.size());
    bytes[random() % bytes.size()] = static_cast<char>(random());
    refused += static_cast<int>(!fuzz::feed_fat_binary(bytes));
  }
  CHECK(refused > 1000);
  CHECK(refused < 4000);
}

SLOW_TEST_CASE("any input: random calls end in a report") {
  std::mt19937 random(3);
  std::set<std::string> kinds;
  for (int round = 0; round < 1000; ++round) {
    std::string script(300, '\0');
    for (char& byte : script) byte = static_cast<char>(random());
    kinds.merge(kinds_in(fuzz::feed_protocol(script).findings));
  }
  for (const char* kind : {"error api-error", "error crash", "error out-of-bounds", "error global-race"})
    CHECK_MESSAGE(kinds.contains(kind), kind);
}

}  // namespace
}  // namespace warpgrade::testing
