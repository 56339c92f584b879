#include <numeric>

#include "judge/estimate/workload_estimate.hpp"
#include "judge/program.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

struct ProfiledCosts {
  std::string source = read_file(repository("harness/tests/simulator/profiler/costs.cu"));
  std::map<std::string, LaunchProfile> launches;

  ProfiledCosts() {
    const TempFolder scratch;
    BuildRequest request{{{"costs.cu", source}}};
    request.card_architecture = profiled_architecture;
    const ProgramRun run = run_program(machine(), request, {.scratch = scratch.path()},
                                       {.instructions = 10'000'000, .records_workload = true});
    REQUIRE_MESSAGE(run.workload.launches.size() == 6, describe(run.findings));
    for (const ProfiledLaunch& launch : run.workload.launches) launches[launch.profile.name] = launch.profile;
  }

  LineWork line(const std::string& kernel, const std::string& comment) const {
    const std::string before = source.substr(0, source.find("// " + comment));
    const std::vector<LineWork>& lines = launches.at(kernel).lines;
    const auto found = std::ranges::find(lines, std::ranges::count(before, '\n') + 1, &LineWork::line);
    REQUIRE_MESSAGE(found != lines.end(), comment);
    return *found;
  }

  double issued(const std::string& kernel, const std::string& comment) const {
    const LineWork work = line(kernel, comment);
    return std::reduce(work.issued.begin(), work.issued.end());
  }
};

SLOW_TEST_CASE_FIXTURE(ProfiledCosts, "profiler: a profile counts what ptxas made of the code") {
  // 16 blocks of 8 warps take 4 tiles each. A row of the left tile is four wide loads of two passes each.
  constexpr double tiles = 16 * 8 * 4;
  const LaunchProfile& product = launches.at("tiled");
  CHECK(product.architecture == profiled_architecture);
  CHECK(product.shared_bytes == 2048);
  CHECK(line("tiled", "product").shared_passes == tiles * (16 + 4 * 2));
  CHECK(line("tiled", "product").flops == 2 * 64 * 64 * 64);
  const GlobalTraffic left = line("tiled", "left tile").traffic.at(0);
  CHECK(left.new_sectors == 4 * tiles);
  CHECK(product.arrays.at(left.array).overlap == std::array<double, 3>{1, 0, 0});
  CHECK(product.arrays.at(left.array).bytes == 4 * 64 * 64);

  // The PTX has 7 instructions for 4 steps.
  CHECK(line("horner", "unrolled").flops == doctest::Approx(2 * 32 * 1600).epsilon(0.02));
  CHECK(issued("horner", "unrolled") < 1.3 * 1600);
  CHECK(issued("divide", "subroutine") > 50);
  CHECK(issued("divide", "guarded") < 25);

  CHECK(line("count", "combined").traffic.back().updates +
            line("count", "combined").traffic.front().updates ==
        4);
  CHECK(line("count", "one by one").traffic.at(0).updates == 4 * 32);
  CHECK(line("count", "swapped").shared_swaps == 4 * 32);
  CHECK(line("count", "swapped").constant_passes == 4 * 8);

  const LaunchProfile& spilling = launches.at("crowded");
  CHECK(spilling.registers <= 32);
  double spilled = 0;
  for (const LineWork& work : spilling.lines) {
    for (const GlobalTraffic& traffic : work.traffic)
      spilled += spilling.arrays.at(traffic.array).is_local ? traffic.requests : 0;
  }
  CHECK(spilled >= 4 * 16);
  CHECK(line("crowded", "spilling").flops == 2 * 32 * 48 * 4);

  const GlobalTraffic columns = line("transpose", "columns").traffic.at(0);
  CHECK(columns.bytes / columns.sectors == 4);
  CHECK(columns.new_sectors == columns.sectors / 8);
  CHECK(line("transpose", "conflicts").shared_conflicts == 4 * 32 * 31);
}

}  // namespace
}  // namespace warpgrade::testing
