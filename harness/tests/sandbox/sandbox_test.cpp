// Each sandbox that works here, against files, listeners and processes that the test itself creates.
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

class Trial {
 public:
  explicit Trial(Isolation isolation) : isolation_(isolation) {
    write_file(outside / "secret", "the answer");
    write_file(tools_.path() / "open", "a tool");
    write_file(tools_.path() / "course/secret", "the answer");
  }

  ProcessResult shell(const std::string& script, SandboxLimits limits = {},
                      bool starts_processes = true) const {
    return run_sandboxed({isolation_, {tools_.path() / "course"}},
                         {.arguments = {"/bin/bash", "-c", script},
                          .environment = {"PATH=/usr/bin:/bin", "TOOLS=" + tools_.path().string(),
                                          "OUTSIDE=" + outside.string()},
                          .readable = {tools_.path()},
                          .scratch = scratch_.path(),
                          .starts_processes = starts_processes,
                          .limits = limits});
  }

 private:
  Isolation isolation_;
  TempFolder outside_;
  TempFolder tools_;
  TempFolder scratch_;

 public:
  const fs::path outside = outside_.path();
};

void check_walls(const Trial& trial) {
  CHECK(trial.shell("echo kept > note && cat note $TOOLS/open").standard_output == "kept\na tool");
  CHECK(trial.shell("cat $OUTSIDE/secret $TOOLS/course/secret").standard_output.empty());
  trial.shell(
      "echo x > $OUTSIDE/secret; chmod 0 $OUTSIDE/secret; echo x > $OUTSIDE/new; echo x > $TOOLS/open");
  CHECK(read_file(trial.outside / "secret") == "the answer");
  CHECK(fs::status(trial.outside / "secret").permissions() != fs::perms::none);
  CHECK_FALSE(fs::exists(trial.outside / "new"));
  CHECK(trial.shell("cat $TOOLS/open").standard_output == "a tool");
  CHECK(trial.shell("echo $HOME$XDG_CACHE_HOME").standard_output == "\n");
  CHECK_FALSE(trial.shell(fmt::format("kill -0 {}", getpid())).succeeded());
  CHECK(trial.shell("/bin/echo started; true", {.wall_seconds = 1}, false).standard_output.empty());

  const Descriptor listener(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  REQUIRE(bind(listener.get(), reinterpret_cast<sockaddr*>(&address), size) == 0);
  REQUIRE(listen(listener.get(), 1) == 0);
  getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size);
  CHECK_FALSE(
      trial.shell(fmt::format("echo x > /dev/tcp/127.0.0.1/{}", ntohs(address.sin_port))).succeeded());
  CHECK_FALSE(wait_readable(listener.get(), 0));
}

void check_limits(const Trial& trial) {
  CHECK(trial.shell("exit 7").code == 7);
  CHECK(trial.shell("sleep 100", {.wall_seconds = 0.2}).ending == Ending::wall_limit);
  CHECK(trial.shell("while :; do :; done", {.cpu_seconds = 1}).ending == Ending::cpu_limit);
  CHECK(trial.shell("tail /dev/zero", {.memory_bytes = 50 << 20}).ending == Ending::memory_limit);
  CHECK(trial.shell("for i in {1..30}; do sleep 100 & done; wait", {.tasks = 20}).ending ==
        Ending::task_limit);
  const ProcessResult flood = trial.shell("yes", {.output_bytes = 1000});
  CHECK(flood.ending == Ending::output_limit);
  CHECK(flood.standard_output.size() == 1000);
  CHECK(trial
            .shell("for i in {1..30}; do head -c 100000 /dev/zero > $i; done; sleep 100",
                   {.disk_bytes = 1 << 20})
            .ending == Ending::disk_limit);
}

void check_sandbox(Isolation isolation) {
  setenv("WARPGRADE_SANDBOX", std::string(name_of(isolation)).c_str(), 1);
  bool works = true;
  try {
    detect_isolation();
  } catch (const GraderFault&) {
    works = false;
  }
  const Course course;
  const std::string peeker =
      fmt::format("#include \"{}\"\n", (course.path() / "reference/scale.cu").string());
  const std::optional<Result> honest =
      works ? std::optional(course.check(Course::solution + fmt::format("// {}", name_of(isolation))))
            : std::nullopt;
  const std::optional<Result> peeking = works ? std::optional(course.check(peeker)) : std::nullopt;
  unsetenv("WARPGRADE_SANDBOX");
  SKIP_UNLESS(works, "this sandbox does not work on this machine");
  CHECK(honest->score == 90);
  CHECK(kinds_in(peeking->findings) == std::set<std::string>{"error compile-error"});
  check_walls(Trial(isolation));
  check_limits(Trial(isolation));
}

TEST_CASE("sandbox: bubblewrap") {
  check_sandbox(Isolation::bubblewrap);
}
TEST_CASE("sandbox: landlock") {
  check_sandbox(Isolation::landlock);
}

TEST_CASE("sandbox: without one grade refuses and check gives notice") {
  const Course course;
  course.write("submissions/scale/right.cu", Course::solution);
  const ProcessResult refused = course.run({"grade", "scale"}, {"WARPGRADE_SANDBOX=none"});
  CHECK(refused.code == 3);
  CHECK_SAYS(refused.standard_error, "--no-sandbox");
  CHECK(course.run({"grade", "scale", "--no-sandbox", "--backend", "sim"}).code == 0);
  const ProcessResult checked =
      course.run({"check", "scale", "reference/scale.cu", "--backend", "sim"}, {"WARPGRADE_SANDBOX=none"});
  CHECK(checked.code == 0);
  CHECK_SAYS(checked.standard_error, "there is no sandbox");
}

}  // namespace
}  // namespace warpgrade::testing
