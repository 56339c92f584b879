// The row that measures how fast tensor cores are simulated.
#include "tools/bench/rows.hpp"

namespace warpgrade::bench {
namespace {

// Without start-up. The program fails on a wrong product, and warpgrade on any finding.
Cost simulate_reference(Bench& bench, const char* kernel) {
  constexpr unsigned rounds = 10;
  const auto cost_of = [&](unsigned count) {
    std::vector<Cost> costs(3);
    for (Cost& cost : costs) {
      cost = bench.run_warpgrade({"run", repository("harness/tools/bench/programs/tensor.cu"), "-I",
                                  repository(""), "-j", "1", "--", kernel, "256", std::to_string(count)});
    }
    return median(costs);
  };
  const Cost idle = cost_of(0);
  const Cost busy = cost_of(rounds);
  return {(busy.wall_seconds - idle.wall_seconds) / rounds, (busy.cpu_seconds - idle.cpu_seconds) / rounds};
}

}  // namespace

void measure_tensor_cores(Bench& bench) {
  const Cost tensor = simulate_reference(bench, "tensor");
  const Cost plain = simulate_reference(bench, "plain");
  Bench::show("one 256^3 product on tensor cores", tensor);
  Bench::show("the same in single precision", plain);
  bench.show_ratio("single precision over tensor cores", plain, tensor, at_least(2));
}

}  // namespace warpgrade::bench
