// Grading through a real Slurm controller and node, which the test starts in a network of their own.
#include <unistd.h>

#include <thread>

#include "system/locations.hpp"
#include "system/stopwatch.hpp"
#include "tests/support/classroom.hpp"

namespace warpgrade::testing {
namespace {

void wait_until(const std::function<bool()>& condition) {
  for (const Stopwatch clock; !condition(); std::this_thread::sleep_for(std::chrono::milliseconds(100)))
    REQUIRE(clock.seconds() < 300);
}

class Cluster {
 public:
  Cluster()
      : daemons_({Isolation::none},
                 {.arguments = {*find_on_path("unshare"), "--net", "--uts", "--pid", "--fork", "--kill-child",
                                "--mount", "bash", repository("harness/tests/workflows/slurm/cluster.sh"),
                                folder_.path()},
                  .environment = {"PATH=" + environment_value("PATH")},
                  .starts_processes = true,
                  .limits = {.wall_seconds = 850,
                             .cpu_seconds = 850,
                             .memory_bytes = 1ULL << 40,
                             .tasks = 5000,
                             .disk_bytes = 1ULL << 50}}) {
    wait_until([&] {
      if (daemons_.ends_within(0)) FAIL(daemons_.wait().standard_error);
      return fs::exists(folder_.path() / "ready");
    });
  }

  ProcessResult run(const fs::path& folder, Words words) const {
    if (words.front() == "warpgrade") words.front() = warpgrade_program();
    words.insert(words.begin(), {"nsenter", "--net", "--uts", "--target",
                                 std::string(trim(read_file(folder_.path() / "ready")))});
    return execute(words, folder, {"SLURM_CONF=" + (folder_.path() / "slurm.conf").string()});
  }

 private:
  TempFolder folder_;
  Sandbox daemons_;
};

// Empty if there is none.
std::string obstacle_to_cluster() {
  if (!fs::exists("/usr/sbin/slurmctld") || !fs::exists("/usr/sbin/slurmd")) return "Slurm is not installed";
  if (getuid() != 0 || !execute({"unshare", "--net", "--uts", "--pid", "--fork", "true"}, "/").succeeded())
    return "only root can start a Slurm node";
  return "";
}

SLOW_TEST_CASE_FIXTURE(Classroom, "slurm: what changes while jobs wait is acted on or said") {
  SKIP_UNLESS(obstacle_to_cluster().empty(), obstacle_to_cluster());
  write("submissions/scale/ada.cu", right);
  const Cluster cluster;
  // Slurm would put a job's number in place of these letters.
  const std::string database = "at%a/grades.db";
  fs::create_directory(path() / "at%a");
  const auto grade = [&](Words options, int status = 0) {
    options.insert(options.begin(),
                   {"warpgrade", "grade", "scale", "--slurm", "--backend", "sim", "--db", database});
    const ProcessResult process = cluster.run(path(), options);
    CHECK_MESSAGE(process.code == status, process.standard_error);
    return process.standard_error + process.standard_output;
  };
  const auto queue = [&] { return cluster.run(path(), {"squeue", "--noheader"}).standard_output; };
  const Words held = {"--partition", "cpu", "--sbatch=--hold"};

  CHECK_SAYS(grade({"--partition", "cpu", "--sbatch=--test-only"}, 2), "has submitted no job");
  CHECK_SAYS(grade(held), "submitted as job");
  CHECK_SAYS(refusal({"release", "scale", "--db", database}), "1 submission not graded yet");
  CHECK_FALSE(contains(grade(held), "other options"));
  CHECK_SAYS(grade({"--partition", "fast"}), "other options: to use these, run 'scancel --name=warpgrade-");
  write("submissions/scale/ben.cu", careless);
  CHECK_SAYS(grade(held), "to submit the new work");

  output({"grade", "scale", "--db", database});
  CHECK_SAYS(grade(held), "2 graded");
  wait_until([&] { return queue().empty(); });

  CHECK_SAYS(grade({"--partition", "absent", "--fresh"}, 2), "Slurm refuses");
  CHECK_SAYS(grade(held), "2 graded");
  write("submissions/scale/cy.cu", broken);
  CHECK_SAYS(grade(held), "2 of 3 distinct submissions done");
  const std::string anew = grade({"--partition", "cpu", "--fresh", "--wait"});
  CHECK_SAYS(anew, "the earlier jobs are cancelled, as --fresh starts anew");
  CHECK_SAYS(anew, "0 of 3 distinct submissions done");
  CHECK(marks({"scale", "--db", database}) == "ada 100 graded; ben 70 graded; cy 0 graded");

  write("submissions/scale/dee.cu", right + std::string("// late\n"));
  CHECK_SAYS(grade({"--partition", "cpu"}), "submitted as job");
  wait_until([&] { return queue().empty(); });
  write("submissions/scale/eve.cu", right + std::string("// later\n"));
  CHECK_FALSE(contains(grade({"--partition", "cpu", "--wait"}), "submitted again"));
  output({"release", "scale", "--db", database});
}

SLOW_TEST_CASE_FIXTURE(Classroom, "slurm: a killed job is run again and the grades equal a local run's") {
  SKIP_UNLESS(obstacle_to_cluster().empty(), obstacle_to_cluster());
  set_spec(Course::spec);
  // The sources are new to the cache, so that a job lasts long enough to be killed.
  for (const auto& [name, source] :
       {std::pair("ada", right), {"ben", careless}, {"cy", broken}, {"dee", right}})
    write(fmt::format("submissions/scale/{}.cu", name),
          fmt::format("{}// {}\xFF\n", source, path().string()));
  const Cluster cluster;
  const auto on_cluster = [&](const Words& words) { return cluster.run(path(), words); };
  Words grade = {"warpgrade", "grade",           "scale", "--slurm",   "-j",     "1",      "--partition",
                 "cpu",       "--gpu-partition", "fast",  "--account", "course", "--gres", "card:1"};

  CHECK_SAYS(on_cluster({"warpgrade", "grade", "scale", "--slurm", "--partition", "absent"}).standard_error,
             "Slurm refuses the CPU job");
  const ProcessResult submitted = on_cluster(grade);
  REQUIRE_MESSAGE(submitted.code == 0, submitted.standard_error);
  CHECK_SAYS(submitted.standard_output, "you may log out");
  const std::string queue = on_cluster({"squeue", "--noheader", "--format=%P %a %b"}).standard_output;
  CHECK_SAYS(queue, "cpu course N/A");
  CHECK_SAYS(replace_all(queue, "gres/", "gres:"), "fast course gres:card:1");

  // No worker can open a gradebook that is not there.
  fs::rename(path() / "gradebook.db", path() / "away.db");
  wait_until([&] { return fs::exists(path() / "gradebook.db.slurm/scale/results"); });
  on_cluster({"scancel", "--partition=cpu", "--signal=KILL", "--full"});
  wait_until([&] { return on_cluster({"squeue", "--noheader"}).standard_output.empty(); });
  CHECK_FALSE(fs::exists(path() / "gradebook.db"));
  fs::rename(path() / "away.db", path() / "gradebook.db");

  grade.emplace_back("--wait");
  const ProcessResult collected = on_cluster(grade);
  CHECK_MESSAGE(collected.code == 0, collected.standard_error);
  CHECK_SAYS(collected.standard_error, "submitted again");
  CHECK_FALSE(fs::exists(path() / "gradebook.db.slurm/scale"));
  output({"grade", "scale", "--db", "local.db"});
  CHECK(marks() == marks({"scale", "--db", "local.db"}));
  CHECK(Json::parse(output({"show", "scale", "ben", "--json"}))["findings"] ==
        Json::parse(output({"show", "scale", "ben", "--json", "--db", "local.db"}))["findings"]);
  if (!machine().gpu.card) CHECK_SAYS(collected.standard_error, "could not time anything");

  const ProcessResult doctor =
      on_cluster({"warpgrade", "doctor", "--slurm", "--partition", "cpu", "--gres", "card:1"});
  CHECK_SAYS(doctor.standard_output, "compiled and ran a kernel");
  CHECK_MESSAGE(doctor.code == (machine().gpu.card ? 0 : 3), doctor.standard_output);
}

}  // namespace
}  // namespace warpgrade::testing
