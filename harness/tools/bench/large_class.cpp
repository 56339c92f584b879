// The row that takes a class of 5,000 through intake, export and report, beside one of 500.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "tools/bench/rows.hpp"

namespace warpgrade::bench {
namespace {

constexpr std::array large_class_phases = {"intake", "export", "report"};
using PhaseCosts = std::array<Cost, large_class_phases.size()>;

Words names_in(const fs::path& folder) {
  Words names;
  for (const auto& entry : fs::directory_iterator(folder)) names.push_back(entry.path().filename().string());
  std::ranges::sort(names);
  return names;
}

// Moodle's download and worksheet. The students hand in the task's example submissions in turn.
void make_moodle_class(Bench& bench, const std::string& task, unsigned students) {
  const fs::path examples = repository("submissions") / task;
  const Words files = names_in(examples);
  std::string sheet =
      "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (submission),Feedback comments\n";
  for (unsigned student = 1; student <= students; ++student) {
    const std::string& file = files[student % files.size()];
    write_file(
        bench.folder() / fmt::format("download/Student No{0}x_{0}_assignsubmission_file/{1}", student, file),
        read_file(examples / file));
    sheet += fmt::format(
        "Participant {0},Student No{0}x,s{0}@example.edu,,30.00,\"Monday, 2 March 2026, 11:{1:02} PM\",\n",
        student, student % 60);
  }
  write_file(bench.folder() / (task + ".csv"), sheet);
  bench.run({"cmake", "-E", "tar", "cf", task + ".zip", "--format=zip", "download"});
  fs::remove_all(bench.folder() / "download");
}

PhaseCosts take_class_through(Bench& bench, const Words& task_names, unsigned students) {
  fs::copy_file(bench.folder() / "examples.db", bench.folder() / "gradebook.db",
                fs::copy_options::overwrite_existing);
  const std::string jobs = std::to_string(bench.jobs);
  PhaseCosts costs;
  auto& [intake, exporting, report] = costs;
  for (const std::string& task : task_names) {
    make_moodle_class(bench, task, students);
    intake += bench.run_warpgrade(
        {"grade", task, task + ".zip", "--sheet", task + ".csv", "--backend", "sim", "-j", jobs});
    exporting += bench.run_warpgrade(
        {"export", task, "--fill", task + ".csv", "--pending", "rescale", "-o", "filled.csv"});
  }
  for (const char* file : {"all.csv", "all.json", "all.xlsx"})
    exporting += bench.run_warpgrade({"export", "-o", file});
  report += bench.run_warpgrade({"report", "-o", "pages", "-j", jobs});
  fs::remove_all(bench.folder() / "pages");
  for (std::size_t phase = 0; phase < costs.size(); ++phase)
    Bench::show(fmt::format("{} of {} students x {} tasks", large_class_phases.at(phase), students,
                            task_names.size()),
                costs.at(phase));
  return costs;
}

}  // namespace

void measure_large_class(Bench& bench) {
  for (const char* part : {"assignments", "reference"})
    fs::copy(repository(part), bench.folder() / part, fs::copy_options::recursive);
  const Words task_names = names_in(repository("assignments"));
  // With the examples' evidence in the gradebook, nothing below is compiled or run.
  for (const std::string& task : task_names)
    bench.run_warpgrade(
        {"grade", task, repository("submissions") / task, "--backend", "sim", "--db", "examples.db"});
  const PhaseCosts small = take_class_through(bench, task_names, 500);
  const PhaseCosts large = take_class_through(bench, task_names, 5000);
  for (std::size_t phase = 0; phase < large.size(); ++phase)
    bench.show_ratio(fmt::format("{}: 5,000 over 500", large_class_phases.at(phase)), large.at(phase),
                     small.at(phase), at_most(12));
  bench.show_figure("most memory with 5,000",
                    std::ranges::max(large, {}, &Cost::peak_megabytes).peak_megabytes, " MB", at_most(500));
}

}  // namespace warpgrade::bench
