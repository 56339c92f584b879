// Clusters with rules that a test cannot set up in a real Slurm, played by stand_in.sh.
#include "tests/support/classroom.hpp"

namespace warpgrade::testing {
namespace {

class StandInCluster : public Classroom {
 public:
  StandInCluster() {
    set_spec(Course::spec);
    for (const char* name : {"sbatch", "squeue", "scancel", "scontrol"})
      fs::create_symlink(repository("harness/tests/workflows/slurm/stand_in.sh"), state_.path() / name);
    for (int student = 0; student < 40; ++student)
      write(fmt::format("submissions/scale/s{}.cu", student), fmt::format("{}// {}\n", right, student));
  }

  std::string submit(Words options, int status = 0) const {
    options.insert(options.begin(), {"grade", "scale", "--slurm", "-j", "1"});
    const ProcessResult process =
        run(options, {fmt::format("PATH={}:{}", state_.path().string(), environment_value("PATH")),
                      "STATE=" + state_.path().string(), "SBATCH_EXPORT=NONE"});
    CHECK_MESSAGE(process.code == status, process.standard_error);
    return process.standard_error;
  }

  Words submitted() const {
    Words calls = split(read_file(state_.path() / "calls"), '\n');
    std::erase_if(calls, [](const std::string& call) { return !call.starts_with("sbatch"); });
    return calls;
  }

  void set(const char* name, const std::string& content) const { write_file(state_.path() / name, content); }
  std::string queued() const { return read_file(state_.path() / "queue"); }

 private:
  TempFolder state_;
};

TEST_CASE_FIXTURE(StandInCluster, "slurm sites: jobs on another cluster are followed and cancelled there") {
  submit({"--sbatch=--clusters=far,farther"});
  const std::string again = submit({});
  CHECK_SAYS(again, "6 jobs pending");
  CHECK_SAYS(again, "--clusters=far' first");
  REQUIRE(submitted().size() == 2);
  CHECK_SAYS(submitted()[1], "afterany:101 --clusters=far,farther --clusters=far ");
  submit({"--fresh"});
  CHECK_FALSE(contains(queued(), "far"));
}

TEST_CASE_FIXTURE(StandInCluster, "slurm sites: each kind of job gets its own options and the environment") {
  submit({"--sbatch=--array=1-3%2", "--cpu-sbatch=--mem=8G", "--gpu-sbatch=--qos=gpu", "--gpu-sbatch=-a%1"});
  const Words calls = submitted();
  REQUIRE(calls.size() == 2);
  for (const char* part : {"--export=ALL", "--mem=8G", "--array=0-2%2", "--parts 3"})
    CHECK_SAYS(calls[0], part);
  for (const char* part : {"--qos=gpu", "--array=0-0%1"}) CHECK_SAYS(calls[1], part);
  CHECK_FALSE(contains(calls[0], "--qos"));
  CHECK_FALSE(contains(calls[1], "--mem"));
  CHECK_SAYS(submit({"--fresh", "--sbatch=--array=1,5"}, 2), "--array=1,5 is not understood");
}

TEST_CASE_FIXTURE(StandInCluster, "slurm sites: GPU jobs on a cluster of their own wait for a later round") {
  CHECK_SAYS(submit({"--gpu-sbatch=--clusters=cards"}),
             "once it has ended, this command submits the GPU jobs");
  CHECK(submitted().size() == 1);
}

TEST_CASE_FIXTURE(StandInCluster, "slurm sites: arrays shrink to MaxSubmitJobs") {
  set("most", "0");
  CHECK_SAYS(submit({}, 2), "QOSMaxSubmitJobPerUserLimit");
  set("most", "2");
  CHECK_SAYS(submit({}), "once it has ended, this command submits the GPU jobs");
  CHECK(queued() == "home\nhome\n");
  CHECK_SAYS(submitted().rbegin()[1], "--parts 2");
}

TEST_CASE_FIXTURE(StandInCluster, "slurm sites: another user's hidden jobs are not submitted twice") {
  submit({"--backend", "sim"});
  write("gradebook.db.slurm/scale/submitter", R"({"user": "first-ta", "clusters": [""]})");
  set("private", "");
  CHECK_SAYS(submit({"--backend", "sim"}), "the jobs are first-ta's, and this cluster hides them");
  CHECK(submitted().size() == 1);
  CHECK_SAYS(submit({"--backend", "sim", "--take-over"}), "submitted again");
}

}  // namespace
}  // namespace warpgrade::testing
