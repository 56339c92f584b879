// What the benchmark's rows share. A row is a function that measures two things side by side and reports
// their ratio; it is declared in rows.hpp and listed in main.cpp.
#pragma once

#include <string>
#include <vector>

#include "system/files.hpp"

namespace warpgrade::bench {

using Words = std::vector<std::string>;

// What a command used, with every process that it started.
struct Cost {
  double wall_seconds = 0;
  double cpu_seconds = 0;
  double peak_megabytes = 0;  // resident, of the largest process

  // Of two commands, one after the other.
  Cost& operator+=(const Cost& other);
};

// Each of the three figures on its own.
Cost median(std::vector<Cost> costs);

struct Target {
  enum class Bound : std::uint8_t { none, at_most, at_least };

  Bound bound = Bound::none;
  double value = 0;
};

constexpr Target at_most(double value) {
  return {Target::Bound::at_most, value};
}
constexpr Target at_least(double value) {
  return {Target::Bound::at_least, value};
}

// One row's empty folder and cold cache, and its lines in the table.
class Bench {
 public:
  explicit Bench(unsigned job_count) : jobs(job_count) {}

  const unsigned jobs;
  const fs::path& folder() const { return folder_.path(); }

  // Runs a program from PATH in the folder, and throws GraderFault if its exit status is above
  // `worst_status`.
  Cost run(const Words& arguments, int worst_status = 0);
  Cost run_warpgrade(Words arguments, int worst_status = 0);
  // The standard output of the latest command.
  std::string output() const { return read_file(folder() / "stdout"); }
  void empty_cache() const { fs::remove_all(folder() / "cache"); }

  static void show(std::string_view what, const Cost& cost);
  // The first over the second. The target applies to the wall time.
  void show_ratio(std::string_view what, const Cost& first, const Cost& second, Target target = {});
  void show_figure(std::string_view what, double value, std::string_view unit, Target target);
  static void skip(std::string_view reason);

  unsigned targets_missed() const { return missed_; }

 private:
  std::string verdict(double value, std::string_view unit, Target target);

  TempFolder folder_;
  unsigned missed_ = 0;
};

fs::path repository(const fs::path& relative);
fs::path nvcc_program();
bool has_gpu();

}  // namespace warpgrade::bench
