// The row that holds estimates against the times that a GPU took for the programs in kernels/.
#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "judge/estimate/model.hpp"
#include "judge/estimate/workload_estimate.hpp"
#include "judge/program.hpp"
#include "system/errors.hpp"
#include "system/parallel.hpp"
#include "system/text/sheet.hpp"
#include "system/text/strings.hpp"
#include "tools/bench/rows.hpp"

namespace warpgrade::bench {
namespace {

constexpr double shortest_ms = 0.05;

using Profiles = std::map<std::string, LaunchProfile>;  // by "problem/way"

struct Comparison {
  std::string name;
  std::string part;
  double measured = 0;
  double estimated = 0;

  double factor() const { return std::max(estimated / measured, measured / estimated); }
  std::string problem() const { return name.substr(0, name.find('/')); }
};

fs::path kernels_folder() {
  return repository("harness/tools/bench/kernels");
}

// As `run --estimate` does it. The program prints the name of each launch.
Profiles profile_program(const Machine& machine, const fs::path& file) {
  const TempFolder scratch;
  BuildRequest request{
      {{file.filename(), read_file(file)}, {"timed.cuh", read_file(kernels_folder() / "timed.cuh")}}};
  request.card_architecture = profiled_architecture;
  const ProgramRun run = run_program(machine, request, {.scratch = scratch.path()},
                                     {.instructions = 500'000'000, .records_workload = true});
  const Words names = split(run.process.standard_output, '\n');
  Profiles profiles;
  std::size_t launches = 0;
  for (const WorkloadStep& step : run.workload.steps) {
    if (step.kind == WorkloadStepKind::launch && launches < names.size())
      profiles[names[launches++]] = run.workload.launches[step.launch].profile;
  }
  return profiles;
}

Profiles profile_programs(unsigned jobs) {
  const Machine machine = inspect_machine(detect_isolation(), {}, false);
  std::vector<fs::path> files;
  for (const auto& entry : fs::directory_iterator(kernels_folder())) {
    if (entry.path().extension() == ".cu") files.push_back(entry.path());
  }
  std::vector<Profiles> by_file(files.size());
  run_in_parallel(files.size(), jobs,
                  [&](std::size_t index) { by_file[index] = profile_program(machine, files[index]); });
  Profiles all;
  for (Profiles& profiles : by_file) all.merge(profiles);
  return all;
}

// A pair counts for a part if one of the two is in it, and for the fitted part only if both are.
void show_order(Bench& bench, const std::vector<Comparison>& all, const std::string& part) {
  double pairs = 0;
  double right = 0;
  for (const Comparison& slow : all) {
    for (const Comparison& fast : all) {
      const bool is_in_part =
          part == "fitted" ? slow.part == part && fast.part == part : slow.part == part || fast.part == part;
      if (!is_in_part || slow.problem() != fast.problem() || slow.measured < 1.5 * fast.measured) continue;
      ++pairs;
      right += slow.estimated > fast.estimated ? 1 : 0;
    }
  }
  bench.show_figure(fmt::format("  in the right order, of {} pairs", pairs), 100 * right / pairs, "%",
                    at_least(95));
}

void show_accuracy(Bench& bench, const std::vector<Comparison>& all, const std::string& card,
                   const std::string& part) {
  std::vector<Comparison> own = all;
  std::erase_if(own, [&](const Comparison& kernel) { return kernel.part != part; });
  if (own.empty()) return;
  std::vector<double> errors;
  errors.reserve(own.size());
  for (const Comparison& kernel : own) errors.push_back(std::abs(kernel.estimated / kernel.measured - 1));
  std::ranges::sort(errors);
  const double median_error = (errors[errors.size() / 2] + errors[(errors.size() - 1) / 2]) / 2;
  bench.show_figure(fmt::format("{}, {} {} kernels: median error", card, own.size(), part),
                    100 * median_error, "%", at_most(20));
  const auto near =
      std::ranges::count_if(own, [](const Comparison& kernel) { return kernel.factor() <= 1.5; });
  bench.show_figure("  within 1.5x", 100.0 * static_cast<double>(near) / static_cast<double>(own.size()), "%",
                    at_least(85));
  show_order(bench, all, part);
  for (const Comparison& kernel : own) {
    if (kernel.factor() > 1.5)
      bench.show_figure(fmt::format("  {}, estimated over measured", kernel.name),
                        kernel.estimated / kernel.measured, "x", {});
  }
}

}  // namespace

void measure_estimates(Bench& bench) {
  const Sheet times = read_sheet(kernels_folder() / "times.csv",
                                 [](const std::string& heading) { return heading == "kernel"; });
  const Profiles profiles = profile_programs(bench.jobs);
  for (std::size_t column = 2; column < times.header.cells.size(); ++column) {
    const CardDescription card = find_card_description(times.header.text(column));
    std::vector<Comparison> all;
    for (const SheetRow& row : times.rows) {
      const auto profile = profiles.find(row.text(0));
      if (profile == profiles.end()) throw GraderFault("there is no estimate for " + row.text(0));
      if (row.text(column).empty() || std::stod(row.text(column)) < shortest_ms) continue;
      all.push_back(
          {row.text(0), row.text(1), std::stod(row.text(column)), estimate_launch(profile->second, card).ms});
    }
    for (const char* part : {"fitted", "held-out", "later"}) show_accuracy(bench, all, card.name, part);
  }
}

}  // namespace warpgrade::bench
