// A profile as a pure function of the records of launches and stream operations.
#include "evidence/trace.hpp"

#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

KernelProfile launch_of(const std::string& kernel, unsigned blocks, int line) {
  KernelProfile launch{kernel, kernel, {blocks, 1, 1}, {32, 1, 1}, {}, {{"a.cu", line, {}}}};
  launch.counters[Counter::launches] = 1;
  launch.counters[Counter::max_grid_blocks] = blocks;
  launch.counters[Counter::instructions] = launch.lines[0].counters[Counter::instructions] = 10;
  return launch;
}

TEST_CASE("trace: a kernel's launches add up by line and the largest gives its grid") {
  const Profile profile = summarise(
      {{launch_of("sum", 2, 7), launch_of("fill", 1, 1), launch_of("sum", 9, 5), launch_of("sum", 3, 7)}});
  REQUIRE(profile.kernels.size() == 2);
  const KernelProfile& sum = profile.kernels[1];
  CHECK(sum.grid == std::vector<unsigned>{9, 1, 1});
  CHECK(sum.counters[Counter::launches] == 3);
  REQUIRE(sum.lines.size() == 2);
  CHECK(sum.lines[0].line == 5);
  CHECK(sum.lines[1].counters[Counter::instructions] == 20);
  CHECK(profile.totals[Counter::instructions] == 40);
}

TEST_CASE("trace: very many launches take bounded room and lose no count") {
  Trace trace;
  for (unsigned launch = 1; launch <= 1000; ++launch)
    trace.add_launch(launch_of(launch % 2 == 0 ? "even" : "odd", launch, 1));
  CHECK(trace.launches.size() == Trace::most_separate_launches + 2);
  CHECK(trace.launches[4].grid[0] == 5);
  const Profile profile = summarise(trace);
  CHECK(profile.totals[Counter::launches] == 1000);
  CHECK(profile.kernels.at(1).grid[0] == 999);
  CHECK(profile.kernels.at(1).lines.at(0).counters[Counter::instructions] == 5000);
}

TEST_CASE("trace: overlap and bytes come from the operations") {
  const Profile profile = summarise({.operations = {
                                         {OperationKind::copy, 64, {"up", Engine::upload, 1, 10, 14}},
                                         {OperationKind::launch, 0, {"kernel", Engine::compute, 2, 13, 16}},
                                         {OperationKind::memset, 8, {"set", Engine::compute, 2, 16, 17}},
                                         {OperationKind::copy, 32, {"down", Engine::download, 2, 17, 19}},
                                     }});
  CHECK(profile.totals[Counter::bytes_to_device] == 64);
  CHECK(profile.totals[Counter::bytes_to_host] == 32);
  CHECK(profile.totals[Counter::bytes_within_device] == 0);
  CHECK(profile.totals[Counter::streams] == 2);
  CHECK(profile.totals[Counter::kernel_time] == 3);
  CHECK(profile.totals[Counter::overlapped_kernel_time] == 1);
  CHECK(profile.totals[Counter::makespan] == 9);
  CHECK(profile.totals[Counter::serial_time] == 10);
  CHECK(profile.timeline.at(1).start == 3);
}

}  // namespace
}  // namespace warpgrade::testing
