#include "judge/estimate/model.hpp"

#include <random>

#include "judge/estimate/caches.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

constexpr double modelled_threads = 1 << 26;
constexpr double modelled_warps = modelled_threads / 32;

// Each thread loads one float, `stride` floats from its neighbour's, and does a little with it.
LaunchProfile loading_launch(double stride = 1, unsigned threads = 256) {
  const double sectors = modelled_warps * std::min(4 * stride, 32.0);
  const double lines = modelled_warps * std::min(stride, 32.0);
  const GlobalTraffic loads{.requests = modelled_warps,
                            .bytes = 4 * modelled_threads,
                            .sectors = sectors,
                            .cache_lines = lines,
                            .passes = lines,
                            .new_sectors = sectors,
                            .new_lines = lines,
                            .new_bursts = modelled_warps * std::min(2 * stride, 32.0),
                            .cold_requests = modelled_warps,
                            .waits = modelled_warps / 4};
  LineWork line{.file = "k.cu", .line = 3, .active_lanes = 8 * modelled_threads, .traffic = {loads}};
  line.issued.back() = 8 * modelled_warps;
  return {.grid = {static_cast<unsigned>(modelled_threads / threads), 1, 1},
          .threads = threads,
          .registers = 16,
          .arrays = {{.bytes = 4 * modelled_threads * stride, .block_bytes = 4 * threads * stride}},
          .lines = {line}};
}

// The same, with another line.
LaunchProfile launch_with(LineWork line, Pipeline pipeline, double instructions) {
  line.file = "k.cu";
  line.line = 7;
  line.issued[static_cast<std::size_t>(pipeline)] = instructions * modelled_warps;
  if (line.active_lanes == 0) line.active_lanes = instructions * modelled_threads;
  LaunchProfile launch = loading_launch();
  launch.lines.push_back(line);
  return launch;
}

void check_advice(const LaunchProfile& launch, Bound bound, Change change, int line, double figure) {
  const LaunchEstimate estimate = estimate_launch(launch, find_card_description("T4"));
  CHECK(name_of(bound_of(estimate.limit)) == name_of(bound));
  REQUIRE(!estimate.what_ifs.empty());
  CHECK(estimate.what_ifs.front().change == change);
  CHECK(estimate.what_ifs.front().line == line);
  CHECK(estimate.what_ifs.front().figure == doctest::Approx(figure));
  CHECK(estimate.what_ifs.front().ms < estimate.ms / 1.5);
}

TEST_CASE("model: a kernel that streams takes about as long as DRAM needs, and gets no advice") {
  for (const std::string& name : card_names()) {
    const CardDescription card = find_card_description(name);
    const LaunchEstimate estimate = estimate_launch(loading_launch(), card);
    const double least = 4 * modelled_threads / card.dram_gb_per_s / 1e6;
    CHECK(estimate.ms > least);
    CHECK(estimate.ms < std::max(1.5 * least, 0.2));
    CHECK(estimate.roofline.dram_bytes == doctest::Approx(4 * modelled_threads));
    CHECK(estimate.what_ifs.empty());
    CHECK(estimate.occupancy == 1);
  }
}

TEST_CASE("model: each weakness has its bound and its remedy") {
  check_advice(loading_launch(8), Bound::memory, Change::coalesce, 3, 4);
  check_advice(launch_with({.shared_passes = 320 * modelled_warps, .shared_conflicts = 310 * modelled_warps},
                           Pipeline::memory, 10),
               Bound::shared, Change::avoid_bank_conflicts, 7, 32);
  check_advice(launch_with({.double_flops = 40 * modelled_threads}, Pipeline::fp64, 20), Bound::compute,
               Change::single_precision, 7, 1);
  check_advice(launch_with({.active_lanes = 4 * 2000 * modelled_warps}, Pipeline::fp32, 2000), Bound::compute,
               Change::avoid_divergence, 7, 4);
  check_advice(loading_launch(1, 32), Bound::launch, Change::larger_blocks, 0, 32);

  LaunchProfile few = loading_launch();
  few.grid[0] = 2;
  check_advice(few, Bound::latency, Change::more_blocks, 0, 2);

  const GlobalTraffic updates{.array = 1,
                              .kind = AccessKind::atomic,
                              .requests = modelled_warps,
                              .sectors = modelled_warps,
                              .new_sectors = modelled_threads / 256,
                              .updates = modelled_threads};
  LaunchProfile sum = launch_with({.traffic = {updates}}, Pipeline::memory, 1);
  sum.arrays.push_back({.bytes = 4, .busiest_address_updates = modelled_threads});
  check_advice(sum, Bound::atomics, Change::spread_atomics, 7, modelled_threads);
}

TEST_CASE("model: registers and shared memory limit the blocks on a multiprocessor") {
  const auto resident = [](unsigned threads, unsigned registers, unsigned shared_bytes) {
    const LaunchProfile launch{
        .grid = {100000, 1, 1}, .threads = threads, .registers = registers, .shared_bytes = shared_bytes};
    return Residency(launch, find_card_description("H100")).resident;
  };
  CHECK(resident(256, 32, 0) == 8);
  CHECK(resident(256, 33, 0) == 6);
  CHECK(resident(32, 32, 0) == 32);
  CHECK(resident(64, 32, 48 << 10) == 4);
  CHECK(resident(1024, 255, 0) == 1);
}

TEST_CASE("model: DRAM moves once what neighbouring blocks share, and nothing that stays in the cache") {
  const CardDescription card = find_card_description("H100");
  const auto dram_bytes = [&](const LaunchProfile& launch) {
    const Residency residency(launch, card);
    return Caches(launch, card, residency).route(launch.lines[0].traffic[0]).dram_bytes;
  };
  LaunchProfile launch = loading_launch();
  launch.arrays[0].overlap[0] = 0.5;
  CHECK(dram_bytes(launch) == doctest::Approx(2 * modelled_threads).epsilon(0.01));
  launch.arrays[0].bytes = 1 << 20;
  CHECK(dram_bytes(launch) == 0);
}

TEST_CASE("model: a last wave that is nearly empty costs its time") {
  const CardDescription card = find_card_description("H100");
  const auto ms_for = [&](unsigned blocks) {
    LineWork line;
    line.issued[0] = 1e6 * blocks;
    return estimate_launch({.grid = {blocks, 1, 1}, .threads = 1024, .registers = 64, .lines = {line}}, card)
        .ms;
  };
  CHECK(ms_for(132) == doctest::Approx(ms_for(10)));
  CHECK(ms_for(133) / ms_for(132) == doctest::Approx(2).epsilon(0.03));
}

TEST_CASE(
    "model: any profile gives a finite time, which its lines do not exceed and a faster card shortens") {
  std::mt19937 engine(3);
  const auto any = [&] { return engine() % 4 == 0 ? 0 : std::exp2(engine() % 36); };
  const CardDescription card = find_card_description("H100");
  CardDescription faster = card;
  faster.clock_mhz *= 2;
  faster.dram_gb_per_s *= 2;
  faster.launch_us /= 2;
  for (int round = 0; round < 200; ++round) {
    LaunchProfile launch{.grid = {1U << engine() % 20, 1U << engine() % 8, 1},
                         .threads = 1U << engine() % 11};
    launch.arrays = {{any(), any(), false, engine() % 4 == 0, {engine() % 3 / 2.0}, any(), any()}};
    for (int number = 1; number <= round % 3; ++number) {
      LineWork& line =
          launch.lines.emplace_back(LineWork{"k.cu", number, {any(), any(), any(), any()}, any()});
      line.shared_conflicts = any();
      line.shared_passes = line.shared_conflicts + any();
      line.dependent_cycles = any();
      const double requests = any();
      const double sectors = requests * (1 + engine() % 32);
      const double fresh = sectors / (1 + engine() % 8);
      line.traffic = {{0, static_cast<AccessKind>(engine() % 3), requests, 4 * sectors, sectors, sectors,
                       sectors, fresh, fresh, fresh}};
      line.traffic[0].reuse = {0, 0, sectors - fresh};
      line.traffic[0].waits = requests;
      line.traffic[0].updates = line.traffic[0].kind == AccessKind::atomic ? sectors : 0;
    }
    const LaunchEstimate estimate = estimate_launch(launch, card);
    REQUIRE(std::isfinite(estimate.ms));
    double lines = 0;
    for (const LineCost& line : estimate.lines) lines += line.ms;
    CHECK(lines <= estimate.ms * 1.000001);
    for (const WhatIf& what_if : estimate.what_ifs) CHECK((what_if.ms > 0 && what_if.ms < estimate.ms));
    CHECK(estimate_launch(launch, faster).ms < estimate.ms);
  }
}

}  // namespace
}  // namespace warpgrade::testing
