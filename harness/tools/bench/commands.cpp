// The rows that time warpgrade's commands on the example class.
#include <regex>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "tools/bench/example_class.hpp"
#include "tools/bench/rows.hpp"

namespace warpgrade::bench {
namespace {

constexpr unsigned repeats = 5;

Cost grade_on_simulator(Bench& bench, const std::string& task) {
  return bench.run_warpgrade({"grade", task, "--backend", "sim", "-j", std::to_string(bench.jobs)});
}

Cost grade_all(Bench& bench) {
  Cost total;
  for (const char* task : tasks) total += grade_on_simulator(bench, task);
  return total;
}

// Puts a 1 before the points of each task's first criterion.
void change_points(const Bench& bench) {
  for (const char* task : tasks) {
    const fs::path spec = bench.folder() / "assignments" / task / "task.yaml";
    const std::string before = read_file(spec);
    const std::string after = std::regex_replace(before, std::regex("\\bpoints: "), "points: 1",
                                                 std::regex_constants::format_first_only);
    if (after == before) throw GraderFault(fmt::format("the task {} has no points to change", task));
    write_file(spec, after);
  }
}

}  // namespace

void measure_grade(Bench& bench) {
  copy_course(bench);
  Cost compiling;
  Cost cold;
  std::size_t count = 0;
  // The two sides take turns, so that whatever else slows the machine slows both.
  for (const char* task : tasks) {
    const Words files = copy_submissions(bench, task);
    count += files.size();
    compiling += bench.run({"sh", "-c", bare_compile(bench, files)});
    cold += grade_on_simulator(bench, task);
  }
  Bench::show(fmt::format("nvcc -c of {} submissions", count), compiling);
  Bench::show(fmt::format("cold grade of the same and {} references", tasks.size()), cold);
  bench.show_ratio("cold grade over nvcc", cold, compiling, at_most(1.3));

  std::vector<Cost> unchanged;
  std::vector<Cost> repointed;
  unchanged.reserve(repeats);
  for (unsigned round = 0; round < repeats; ++round) unchanged.push_back(grade_all(bench));
  for (unsigned round = 0; round < 3; ++round) {
    change_points(bench);
    repointed.push_back(grade_all(bench));
  }
  Bench::show("grade with nothing changed", median(unchanged));
  bench.show_ratio("cold grade over that", cold, median(unchanged), at_least(50));
  Bench::show("grade with only points changed", median(repointed));
  bench.show_ratio("cold grade over that", cold, median(repointed), at_least(50));
}

void measure_check(Bench& bench) {
  copy_course(bench);
  const auto check = [&] {
    return bench.run_warpgrade({"check", "matmul", repository("submissions/matmul/tiled-16.cu"), "--backend",
                                "sim", "-j", std::to_string(bench.jobs)});
  };
  std::vector<Cost> cold;
  std::vector<Cost> again;
  for (unsigned round = 0; round < repeats; ++round) {
    bench.empty_cache();
    cold.push_back(check());
    again.push_back(check());
  }
  Bench::show("cold check of a tiled matmul", median(cold));
  Bench::show("check of the unchanged file", median(again));
  bench.show_ratio("cold check over that", median(cold), median(again), at_least(10));
}

}  // namespace warpgrade::bench
