// Checked simulation against the same computation as a plain loop, on one thread and on all.
#include <cmath>

#include <fmt/format.h>

#include "system/locations.hpp"
#include "tools/bench/rows.hpp"

namespace warpgrade::bench {
namespace {

struct Kernel {
  const char* name;
  const char* description;
  unsigned rounds;  // that take one thread about a second
};

constexpr auto kernels = std::to_array<Kernel>({
    {"tiled", "tiled 400^3 product", 4},
    {"untiled", "untiled 400^3 product", 4},
    {"sum", "tree sum of 4M in shared memory", 4},
    {"add", "sum of two vectors of 4M", 24},
    {"blur", "3x3 blur of 2048^2", 6},
    {"bodies", "8192 bodies", 2},
});

// The cost of one round: the command's with them, less its cost with none.
Cost one_round(Bench& bench, Words command, unsigned rounds) {
  const auto cost_of = [&](unsigned count) {
    command.back() = std::to_string(count);
    return median({bench.run(command), bench.run(command), bench.run(command)});
  };
  command.emplace_back();
  const Cost without = cost_of(0);
  const Cost with = cost_of(rounds);
  return {(with.wall_seconds - without.wall_seconds) / rounds,
          (with.cpu_seconds - without.cpu_seconds) / rounds};
}

Cost geometric_mean(const std::vector<Cost>& costs) {
  Cost mean{1, 1};
  for (const Cost& cost : costs) {
    mean.wall_seconds *= std::pow(cost.wall_seconds, 1.0 / static_cast<double>(costs.size()));
    mean.cpu_seconds *= std::pow(cost.cpu_seconds, 1.0 / static_cast<double>(costs.size()));
  }
  return mean;
}

}  // namespace

void measure_kernels(Bench& bench) {
  const fs::path source = repository("harness/tools/bench/programs/kernels.cu");
  bench.run({nvcc_program(), "-O2", source, "-o", "loops"});
  std::vector<Cost> loops;
  std::vector<Cost> on_one;
  std::vector<Cost> on_all;
  for (const Kernel& kernel : kernels) {
    const auto simulate = [&](unsigned jobs) {
      return one_round(bench,
                       {warpgrade_program(), "run", source, "--backend", "sim", "--instructions", "1e12",
                        "-j", std::to_string(jobs), "--", kernel.name, "device"},
                       kernel.rounds * ((jobs + 1) / 2));
    };
    loops.push_back(one_round(bench, {bench.folder() / "loops", kernel.name, "host"}, 4 * kernel.rounds));
    on_one.push_back(simulate(1));
    Bench::show(fmt::format("{}, as a plain loop", kernel.description), loops.back());
    bench.show_ratio("  simulated on one thread, over the loop", on_one.back(), loops.back());
    if (bench.jobs == 1) continue;
    on_all.push_back(simulate(bench.jobs));
    bench.show_ratio(fmt::format("  one thread over {}", bench.jobs), on_one.back(), on_all.back());
  }
  bench.show_ratio("geometric mean: one thread over the loop", geometric_mean(on_one), geometric_mean(loops),
                   at_most(10));
  if (bench.jobs == 1) return;
  const Target target = bench.jobs == 2 ? at_least(1.7) : bench.jobs == 16 ? at_least(10) : Target{};
  bench.show_ratio(fmt::format("geometric mean: one thread over {}", bench.jobs), geometric_mean(on_one),
                   geometric_mean(on_all), target);
}

}  // namespace warpgrade::bench
