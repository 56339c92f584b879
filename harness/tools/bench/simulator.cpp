// The rows that measure the simulator itself.
#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "tools/bench/rows.hpp"

namespace warpgrade::bench {
namespace {

constexpr unsigned matrix_size = 128;
constexpr unsigned tile_size = 16;

Cost share_of_difference(const Cost& larger, const Cost& smaller, double parts) {
  return {(larger.wall_seconds - smaller.wall_seconds) / parts,
          (larger.cpu_seconds - smaller.cpu_seconds) / parts};
}

Cost multiply_on_oclgrind(Bench& bench, unsigned size) {
  // The file, the kernel, the global and the local size, and then the arguments.
  write_file(bench.folder() / "matmul.sim",
             fmt::format("matmul.cl\nmultiply\n{0} {0} 1\n{1} {1} 1\n"
                         "<size={2} fill=2>\n<size={2} fill=3>\n<size={2} noinit dump>\n<size=4> {0}\n",
                         size, tile_size, sizeof(float) * size * size));
  write_file(bench.folder() / "matmul.cl", read_file(repository("harness/tools/bench/programs/matmul.cl")));
  const Cost cost =
      bench.run({"oclgrind-kernel", "--data-races", "--uninitialized", "--num-threads", "1", "matmul.sim"});
  if (!contains(bench.output(), fmt::format("c[{}] = {}\n", size * size - 1, 6 * size)))
    throw GraderFault("oclgrind gives a wrong product");
  return cost;
}

// The program fails on a wrong product, and warpgrade on any finding.
Cost multiply_on_simulator(Bench& bench, unsigned rounds, const char* vectors) {
  setenv("WARPGRADE_SIMD", vectors, 1);
  std::vector<Cost> costs;
  constexpr unsigned runs = 5;
  costs.reserve(runs);
  for (unsigned repeat = 0; repeat < runs; ++repeat) {
    costs.push_back(bench.run_warpgrade({"run", repository("harness/tools/bench/programs/matmul.cu"), "--",
                                         std::to_string(matrix_size), std::to_string(rounds)}));
  }
  unsetenv("WARPGRADE_SIMD");
  return median(costs);
}

Cost one_product(Bench& bench, unsigned rounds, const char* vectors) {
  return share_of_difference(multiply_on_simulator(bench, rounds, vectors),
                             multiply_on_simulator(bench, 0, vectors), rounds);
}

}  // namespace

void measure_simulator(Bench& bench) {
  const Cost simulated = one_product(bench, 50, "on");
  const Cost whole_run = multiply_on_simulator(bench, 1, "on");
  Bench::show("one 128^3 product with its copies, without start-up", simulated);
  Bench::show("the same with WARPGRADE_SIMD=off", one_product(bench, 10, "off"));
  Bench::show("a whole 'warpgrade run' of one, already compiled", whole_run);
  if (!find_on_path("oclgrind-kernel")) return Bench::skip("oclgrind is not installed");
  const Cost whole_oclgrind = multiply_on_oclgrind(bench, matrix_size);
  const Cost on_oclgrind = share_of_difference(whole_oclgrind, multiply_on_oclgrind(bench, tile_size), 1);
  Bench::show("oclgrind, without start-up", on_oclgrind);
  bench.show_ratio("oclgrind over the simulator", on_oclgrind, simulated, at_least(500));
  bench.show_ratio("the same for whole commands", whole_oclgrind, whole_run);
}

void measure_memory(Bench& bench) {
  constexpr unsigned megabytes = 128;
  const auto peak = [&](const char* use, unsigned size) {
    const Words arguments = {"run", repository("harness/tools/bench/programs/memory.cu"), "--", use,
                             std::to_string(size)};
    return bench.run_warpgrade(arguments).peak_megabytes;
  };
  peak("streamed", 1);  // keeps the compiler's memory out of the figures
  for (const char* use : {"streamed", "reused", "copied", "undefined", "blocks"}) {
    bench.show_figure(fmt::format("peak for {} MB of device memory: {}", megabytes, use),
                      peak(use, megabytes), " MB", at_most(3 * megabytes));
  }
}

}  // namespace warpgrade::bench
