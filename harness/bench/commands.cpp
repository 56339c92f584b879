// The rows that time warpgrade's commands on the example class.
#include <algorithm>
#include <array>
#include <regex>

#include <fmt/format.h>

#include "bench/rows.hpp"
#include "os/errors.hpp"
#include "os/locations.hpp"

namespace warpgrade::bench {
namespace {

constexpr std::array tasks = {"matmul", "dot-product", "reverse", "stream-overlap"};
constexpr std::size_t submissions_per_task = 9;
constexpr unsigned repeats = 5;

void copy_course(const Bench& bench) {
  for (const char* part : {"assignments", "reference"})
    fs::copy(repository(part), bench.folder() / part, fs::copy_options::recursive);
}

// Copies the first of a task's example submissions, and returns their paths.
Words copy_submissions(const Bench& bench, const fs::path& task) {
  Words paths;
  for (const auto& entry : fs::directory_iterator(repository("submissions" / task))) {
    if (entry.path().extension() == ".cu") paths.push_back("submissions" / task / entry.path().filename());
  }
  std::ranges::sort(paths);
  paths.resize(std::min(paths.size(), submissions_per_task));
  for (const std::string& path : paths) write_file(bench.folder() / path, read_file(repository(path)));
  return paths;
}

// A shell command that compiles the files as one would by hand, `jobs` at a time.
std::string bare_compile(const Bench& bench, const Words& files) {
  write_file(bench.folder() / "to-compile", fmt::format("{}\n", fmt::join(files, "\n")));
  setenv("NVCC", nvcc_program().c_str(), 1);
  return fmt::format(R"(xargs -a to-compile -P {} -I @ "$NVCC" -c @ -o /dev/null)", bench.jobs);
}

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

void measure_gpu_stage(Bench& bench) {
  if (!has_gpu()) return Bench::skip("there is no GPU");
  copy_course(bench);
  for (const std::string task : tasks) {
    // The comment makes it a submission that is compiled apart from the reference.
    write_file(bench.folder() / "class/honest.cu",
               read_file(repository("reference/" + task + ".cu")) + "//\n");
    // The first grading fills the cache, and the second leaves only the GPU's points pending.
    bench.run_warpgrade({"grade", task, "class", "--db", "first.db"});
    bench.run_warpgrade({"grade", task, "class", "--backend", "sim"});
    // The compilers outlive the shell that starts them, and add only to the processor time.
    const std::string script = bare_compile(bench, copy_submissions(bench, task)) + R"( & exec "$@")";
    const Cost stage = bench.run({"sh", "-c", script, "sh", warpgrade_program(), "grade", task, "class"});
    bench.run_warpgrade({"show", task, "honest", "--json"});
    if (std::regex_search(bench.output(), std::regex(R"("pending": *[1-9])"))) {
      Bench::skip("this GPU leaves the points for speed pending in " + task);
    } else {
      bench.show_figure(task + ": GPU stage, while others compile", stage.wall_seconds, " s", at_most(3));
    }
  }
}

}  // namespace warpgrade::bench
