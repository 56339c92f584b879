// Grading through a real Slurm controller and node, which the test starts in a network of their own.
#include <unistd.h>

#include <thread>

#include "os/locations.hpp"
#include "os/stopwatch.hpp"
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
      : daemons_(
            {Isolation::none},
            {.arguments = {*find_on_path("unshare"), "--net", "--uts", "--pid", "--fork", "--kill-child",
                           "--mount", "bash", repository("harness/tests/cluster/cluster.sh"), folder_.path()},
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
    if (words.front() == "warpgrade") words.front() = helper_folder() / "../../bin/warpgrade";
    words.insert(words.begin(), {"nsenter", "--net", "--uts", "--target",
                                 std::string(trim(read_file(folder_.path() / "ready")))});
    return execute(words, folder, {"SLURM_CONF=" + (folder_.path() / "slurm.conf").string()});
  }

 private:
  TempFolder folder_;
  Sandbox daemons_;
};

TEST_CASE_FIXTURE(Classroom, "slurm: a killed job is run again and the grades equal a local run's") {
  SKIP_UNLESS(fs::exists("/usr/sbin/slurmctld") && fs::exists("/usr/sbin/slurmd"), "Slurm is not installed");
  SKIP_UNLESS(
      getuid() == 0 && execute({"unshare", "--net", "--uts", "--pid", "--fork", "true"}, path()).succeeded(),
      "only root can start a Slurm node");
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
