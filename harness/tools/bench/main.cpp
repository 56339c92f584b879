// Measures warpgrade against its speed targets. Exit status 1 means that one is missed.
#include <algorithm>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "system/parallel.hpp"
#include "tools/bench/rows.hpp"

namespace warpgrade::bench {
namespace {

struct Row {
  const char* name;
  void (*measure)(Bench& bench);
};

constexpr auto rows = std::to_array<Row>({
    {"grade", measure_grade},
    {"check", measure_check},
    {"simulator", measure_simulator},
    {"kernels", measure_kernels},
    {"memory", measure_memory},
    {"tensor", measure_tensor_cores},
    {"class", measure_large_class},
    {"estimates", measure_estimates},
    {"gpu", measure_gpu_stage},
    {"repeat", measure_repeatability},
    {"references", measure_references},
});

int measure(const Words& chosen, unsigned jobs) {
  fmt::print("{}, {} cores, -j {}\n", processor_name(), available_cores(), jobs);
  unsigned missed = 0;
  for (const Row& row : rows) {
    if (!chosen.empty() && std::ranges::count(chosen, row.name) == 0) continue;
    fmt::print("\n{:<56}{:>10}{:>10}\n", row.name, "wall", "CPU");
    std::fflush(stdout);
    Bench bench(jobs);
    row.measure(bench);
    missed += bench.targets_missed();
  }
  return missed == 0 ? 0 : 1;
}

}  // namespace
}  // namespace warpgrade::bench

int main(int count, char** arguments) {
  using namespace warpgrade;
  bench::Words names;
  for (const bench::Row& row : bench::rows) names.emplace_back(row.name);
  bench::Words chosen;
  unsigned jobs = available_cores();
  CLI::App app("Measures warpgrade against its speed targets", "./dev bench");
  app.add_option("rows", chosen, "The rows to measure (default: all)")->check(CLI::IsMember(names));
  app.add_option("-j,--jobs", jobs, "Jobs at a time (default: all cores)")->check(CLI::PositiveNumber);
  try {
    app.parse(count, arguments);
    return bench::measure(chosen, jobs);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 3;
  }
}
