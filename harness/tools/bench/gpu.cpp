// The rows that grade on a GPU.
#include <algorithm>
#include <map>
#include <optional>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "judge/scoring/result_json.hpp"
#include "system/locations.hpp"
#include "tools/bench/example_class.hpp"
#include "tools/bench/rows.hpp"

namespace warpgrade::bench {
namespace {

// By student, from what `grade --json` has just printed.
std::map<std::string, Result> latest_results(const Bench& bench) {
  std::map<std::string, Result> results;
  const auto output = nlohmann::json::parse(bench.output());
  for (const auto& grade : output.at("grades")) results[grade.at("student")] = decode_result(grade.dump());
  return results;
}

// The wall time of a grading of honest submissions that have only the GPU's points pending. Nothing if those
// stay pending.
std::optional<double> time_gpu_stage(Bench& bench, const std::string& task, unsigned submissions) {
  const std::string name = fmt::format("{}-{}", task, submissions);
  // The comment makes each a submission that is compiled and graded on its own.
  for (unsigned index = 0; index < submissions; ++index) {
    write_file(bench.folder() / name / fmt::format("honest-{}.cu", index),
               fmt::format("{}// {}\n", read_file(repository("reference/" + task + ".cu")), index));
  }
  // The first grading fills the cache.
  bench.run_warpgrade({"grade", task, name, "--db", name + "-first.db"});
  bench.run_warpgrade({"grade", task, name, "--db", name + ".db", "--backend", "sim"});
  // The compilers outlive the shell that starts them.
  const std::string script = bare_compile(bench, copy_submissions(bench, task)) + R"( & exec "$@")";
  const Cost stage = bench.run(
      {"sh", "-c", script, "sh", warpgrade_program(), "grade", task, name, "--db", name + ".db", "--json"});
  for (const auto& [student, result] : latest_results(bench)) {
    if (result.status != Status::graded) return std::nullopt;
  }
  return stage.wall_seconds;
}

// What one student got in each grading.
struct Series {
  std::vector<double> points;
  std::vector<double> ratios;
};

void repeat_grading(Bench& bench, const std::string& task) {
  constexpr unsigned gradings = 10;
  copy_submissions(bench, task);
  const std::string simulated = task + ".db";
  bench.run_warpgrade({"grade", task, "--backend", "sim", "--db", simulated});
  std::map<std::string, Series> students;
  unsigned unsettled = 0;
  for (unsigned grading = 0; grading < gradings; ++grading) {
    const std::string gradebook = fmt::format("{}-{}.db", task, grading);
    fs::copy(bench.folder() / simulated, bench.folder() / gradebook);
    bench.run_warpgrade({"grade", task, "--json", "--db", gradebook}, 3);
    for (const auto& [student, result] : latest_results(bench)) {
      unsettled += static_cast<unsigned>(result.status != Status::graded);
      students[student].points.push_back(result.score + result.bonus);
      for (const TimeResult& time : result.times) students[student].ratios.push_back(time.ratio);
    }
  }
  double points = 0;
  double ratios = 0;
  for (const auto& [student, series] : students) {
    points = std::max(points, std::ranges::max(series.points) - std::ranges::min(series.points));
    if (!series.ratios.empty())
      ratios = std::max(ratios, std::ranges::max(series.ratios) / std::ranges::min(series.ratios) - 1);
  }
  bench.show_figure(task + ": widest range of a student's points", points, "", at_most(1));
  bench.show_figure("  of a student's ratio to the reference", 100 * ratios, "%", {});
  bench.show_figure("  results left pending or for review", unsettled, "", {});
}

}  // namespace

void measure_gpu_stage(Bench& bench) {
  if (!has_gpu()) return Bench::skip("there is no GPU");
  copy_course(bench);
  for (const std::string task : tasks) {
    constexpr unsigned more = 4;
    const std::optional<double> one = time_gpu_stage(bench, task, 1);
    const std::optional<double> several = time_gpu_stage(bench, task, 1 + more);
    if (!one || !several) {
      Bench::skip("this GPU leaves the points for speed pending in " + task);
      continue;
    }
    bench.show_figure(task + ": grade of one, while others compile", *one, " s", at_most(3));
    bench.show_figure("  each further submission", (*several - *one) / more, " s", at_most(3));
  }
}

void measure_repeatability(Bench& bench) {
  if (!has_gpu()) return Bench::skip("there is no GPU");
  copy_course(bench);
  for (const char* task : tasks) repeat_grading(bench, task);
}

}  // namespace warpgrade::bench
