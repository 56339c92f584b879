#include "tools/bench/bench.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/locations.hpp"
#include "system/stopwatch.hpp"

namespace warpgrade::bench {
namespace {

double seconds_of(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

// Waits for one child, or any, and adds what it used. Empty if there is none.
std::optional<int> reap(pid_t child, Cost& cost) {
  int status = 0;
  rusage usage{};
  if (wait4(child, &status, 0, &usage) < 0) return std::nullopt;
  cost += {0, seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
           static_cast<double>(usage.ru_maxrss) / 1024};
  return status;
}

pid_t start_in(const fs::path& folder, Words arguments) {
  std::vector<char*> pointers;
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  constexpr int overwrite = O_WRONLY | O_CREAT | O_TRUNC;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "stdout", overwrite, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "stderr", overwrite, 0600);
  pid_t child = 0;
  const int error = posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0) throw system_fault("start " + arguments[0]);
  return child;
}

std::string time_text(double seconds) {
  return seconds < 1 ? fmt::format("{:.1f} ms", 1000 * seconds) : fmt::format("{:.2f} s", seconds);
}

std::string figure_text(double value, std::string_view unit) {
  return fmt::format("{:.{}f}{}", value, value < 10 ? 2 : 0, unit);
}

void print_line(std::string_view what, std::string_view wall, std::string_view cpu, std::string_view note) {
  const std::string line = fmt::format("  {:<54}{:>10}{:>10}   {}", what, wall, cpu, note);
  fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  std::fflush(stdout);
}

}  // namespace

Cost& Cost::operator+=(const Cost& other) {
  wall_seconds += other.wall_seconds;
  cpu_seconds += other.cpu_seconds;
  peak_megabytes = std::max(peak_megabytes, other.peak_megabytes);
  return *this;
}

Cost median(std::vector<Cost> costs) {
  Cost middle;
  for (const auto figure : {&Cost::wall_seconds, &Cost::cpu_seconds, &Cost::peak_megabytes}) {
    std::ranges::sort(costs, {}, figure);
    middle.*figure = costs.at(costs.size() / 2).*figure;
  }
  return middle;
}

Cost Bench::run(const Words& arguments, int worst_status) {
  // A sandbox's processes outlive the one that started them for a moment. As orphans they come here, and
  // count.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  setenv("XDG_CACHE_HOME", (folder() / "cache").c_str(), 1);
  Cost cost;
  const Stopwatch stopwatch;
  const int status = reap(start_in(folder(), arguments), cost).value();
  cost.wall_seconds = stopwatch.seconds();
  while (reap(-1, cost)) continue;
  if (WIFEXITED(status) && WEXITSTATUS(status) <= worst_status) return cost;
  throw GraderFault(
      fmt::format("this failed: {}\n{}", fmt::join(arguments, " "), read_file(folder() / "stderr")));
}

Cost Bench::run_warpgrade(Words arguments, int worst_status) {
  arguments.insert(arguments.begin(), warpgrade_program());
  return run(arguments, worst_status);
}

void Bench::show(std::string_view what, const Cost& cost) {
  print_line(what, time_text(cost.wall_seconds), time_text(cost.cpu_seconds), "");
}

std::string Bench::verdict(double value, std::string_view unit, Target target) {
  if (target.bound == Target::Bound::none) return "";
  const bool is_ceiling = target.bound == Target::Bound::at_most;
  const bool holds = is_ceiling ? value <= target.value : value >= target.value;
  if (!holds) ++missed_;
  return fmt::format("at {} {:g}{}: {}", is_ceiling ? "most" : "least", target.value, unit,
                     holds ? "holds" : "MISSED");
}

void Bench::show_ratio(std::string_view what, const Cost& first, const Cost& second, Target target) {
  const double wall = first.wall_seconds / second.wall_seconds;
  print_line(what, figure_text(wall, "x"), figure_text(first.cpu_seconds / second.cpu_seconds, "x"),
             verdict(wall, "x", target));
}

void Bench::show_figure(std::string_view what, double value, std::string_view unit, Target target) {
  print_line(what, figure_text(value, unit), "", verdict(value, unit, target));
}

void Bench::skip(std::string_view reason) {
  fmt::print("  skipped: {}\n", reason);
}

fs::path nvcc_program() {
  return find_on_path("nvcc").value_or(WARPGRADE_CUDA_ROOT "/bin/nvcc");
}

bool has_gpu() {
  return fs::exists("/dev/nvidiactl") || fs::exists("/dev/dxg");
}

fs::path repository(const fs::path& relative) {
  return fs::path(WARPGRADE_SOURCE_FOLDER) / relative;
}

}  // namespace warpgrade::bench
