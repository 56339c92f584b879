#include "judge/estimate/calibration.hpp"
#include "judge/estimate/card_description.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

std::string t4_description() {
  return read_file(repository("harness/judge/estimate/cards/t4.yaml"));
}

TEST_CASE("cards: every description is bundled, and only a measured card counts as validated") {
  for (const auto& file : fs::directory_iterator(repository("harness/judge/estimate/cards"))) {
    const CardDescription card = find_card_description(file.path().stem());
    CHECK(find_card_description(file.path()).title == card.title);
    CHECK(short_card_name(card.title) == card.name);
    CHECK((card.is_measured || !card.is_validated));
  }
  const CardDescription t4 = find_card_description("Tesla T4");
  CHECK_FALSE(t4.is_validated);
  // NVIDIA gives 8.1 TFLOP/s, and 65 with tensor cores.
  CHECK(2 * t4.fp32_lanes * t4.multiprocessors * t4.clock_mhz == doctest::Approx(8.1e6).epsilon(0.01));
  CHECK(t4.tensor_flops * t4.multiprocessors * t4.clock_mhz == doctest::Approx(65e6).epsilon(0.01));
}

TEST_CASE("cards: mistakes in a description are named") {
  const auto error_with = [](const std::string& from, const std::string& to) {
    return error_of([&] { parse_card_description(edited(t4_description(), from, to), "lab.yaml"); });
  };
  CHECK_SAYS(error_with("clock_mhz", "clock_mz"), "clock_mhz");
  CHECK_SAYS(error_with("multiprocessors: 40", "multiprocessors: 0"), "multiprocessors");
  CHECK_SAYS(error_with("l2_mb: 4", "l2_mb: .nan"), "lab.yaml");
  CHECK_SAYS(error_of([] { parse_card_description("", "lab.yaml"); }), "lab.yaml");
  CHECK_SAYS(error_of([] { find_card_description("T5"); }), "choose from H100, H200");
}

TEST_CASE("cards: what the micro-benchmarks print becomes a description") {
  const std::string text = t4_description();
  const std::string figures = text.substr(text.find("architecture:"));
  const CardDescription card =
      parse_card_description(describe_card("NVIDIA GeForce RTX 3060 Ti: it's #1", figures), "");
  CHECK(card.title == "NVIDIA GeForce RTX 3060 Ti: it's #1");
  CHECK(short_card_name("NVIDIA GeForce RTX 3060 Ti") == "RTX3060Ti");
  CHECK(card.is_measured);
  CHECK_FALSE(card.is_validated);
  CHECK_SAYS(error_of([&] { describe_card("T4", edited(figures, "1590", "inf")); }), "make no sense");
}

SLOW_TEST_CASE("cards: calibrate says that it needs a GPU") {
  SKIP_UNLESS(!machine().gpu.card, "there is a GPU");
  const ProcessResult process = run_warpgrade({"calibrate"});
  CHECK(process.code == 3);
  CHECK_SAYS(process.standard_error, "there is nothing to measure");
}

SLOW_TEST_CASE("cards: calibrate finds rates below the card's limits, and near them") {
  NEEDS_GPU();
  const ProcessResult process = run_warpgrade({"calibrate"});
  REQUIRE(process.succeeded());
  const CardDescription card = parse_card_description(process.standard_output, "");
  const CardLimits& limits = machine().gpu.card->limits;
  CHECK(card.title == machine().gpu.card->name);
  CHECK(card.dram_gb_per_s * 1e9 < limits.bytes_per_second);
  CHECK(card.dram_gb_per_s * 1e9 > limits.bytes_per_second / 2);
  CHECK(card.l1_latency_cycles < card.l2_latency_cycles);
  CHECK(card.l2_latency_cycles < card.dram_latency_cycles);
}

}  // namespace
}  // namespace warpgrade::testing
