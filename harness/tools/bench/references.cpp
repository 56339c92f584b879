// The row that holds the reference solutions against what the GPU can do.
#include <map>
#include <sstream>

#include "tools/bench/rows.hpp"

namespace warpgrade::bench {
namespace {

// By the names that the program prints. The one with cuBLAS is there if the toolkit has that.
std::map<std::string, double> time_references(Bench& bench) {
  Words compile = {
      nvcc_program(),  "-O2", "-arch=native", "-I",
      repository("."), "-o",  "references",   repository("harness/tools/bench/programs/references.cu")};
  Words with_cublas = compile;
  with_cublas.insert(with_cublas.end(), {"-DWITH_CUBLAS", "-lcublas"});
  bench.run(with_cublas, 255);
  if (!fs::exists(bench.folder() / "references")) bench.run(compile);
  bench.run({bench.folder() / "references", std::to_string(1 << 26), "4096"});
  std::map<std::string, double> seconds;
  std::istringstream lines(bench.output());
  for (std::string name; lines >> name;) lines >> seconds[name];
  return seconds;
}

}  // namespace

void measure_references(Bench& bench) {
  if (!has_gpu()) return Bench::skip("there is no GPU");
  const std::map<std::string, double> seconds = time_references(bench);
  for (const auto& [name, time] : seconds) bench.show_figure(name, 1000 * time, " ms", {});
  // The copy reads and writes as many bytes in all as either task does.
  for (const std::string task : {"dot-product", "reverse"})
    bench.show_figure(task + ", of the copy's bandwidth", 100 * seconds.at("copy") / seconds.at(task), "%",
                      at_least(85));
  bench.show_figure("serial form over stream-overlap", seconds.at("serial") / seconds.at("stream-overlap"),
                    "x", at_least(1.5));
  bench.show_figure("the most that the link allows", seconds.at("serial") / seconds.at("both-ways"), "x", {});
  bench.show_figure("matmul-tuned over matmul", seconds.at("matmul-tuned") / seconds.at("matmul"), "x", {});
  if (!seconds.contains("cublas")) return Bench::skip("the toolkit has no cuBLAS");
  bench.show_figure("matmul-tuned, of the speed of cuBLAS",
                    100 * seconds.at("cublas") / seconds.at("matmul-tuned"), "%", at_least(75));
}

}  // namespace warpgrade::bench
