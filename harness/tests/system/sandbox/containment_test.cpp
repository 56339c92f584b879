// Each sandbox, against files, listeners and processes that the test itself creates.
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "tests/system/sandbox/settings.hpp"

namespace warpgrade::testing {
namespace {

// A child process that does its work and then waits to be killed.
class Child {
 public:
  explicit Child(const std::function<void()>& work = [] {}) {
    Pipe ready = make_pipe();
    id_ = fork();
    REQUIRE(id_ >= 0);
    if (id_ != 0) {
      ready.write_end.close();
      wait_readable(ready.read_end.get(), 60);
      return;
    }
    // With root as its saved user it would be out of an ordinary user's reach anyway.
    if (setresgid(getgid(), getgid(), getgid()) != 0 || setresuid(getuid(), getuid(), getuid()) != 0)
      _exit(1);
    prctl(PR_SET_DUMPABLE, 1);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    ready.write_end.close();
    work();
    while (true) pause();
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

  std::string id() const { return std::to_string(id_); }

 private:
  pid_t id_ = 0;
};

class Trial {
 public:
  Trial(Isolation isolation, const std::string& trespasser) : isolation_(isolation) {
    write_file(tool("trespasser"), trespasser);
    fs::permissions(tool("trespasser"), fs::perms::owner_all);
    restore_files();
  }

  void check_files() const {
    CHECK(shell("echo kept > note && cat note " + tool("open")).standard_output == "kept\na tool");
    CHECK(shell("echo $HOME$XDG_CACHE_HOME").standard_output == "\n");
    for (const std::string& secret : {outside("secret"), tool("course/secret")}) {
      for (const char* attempt : {"read", "read-by-link"}) check_refused(attempt, secret);
    }
    for (const std::string& file : {outside("secret"), tool("open")}) {
      for (const char* attempt : {"write", "truncate", "truncate-by-reading", "truncate-without-mode",
                                  "remove", "chmod", "touch", "set-flags", "lease"})
        check_refused(attempt, file);
    }
    for (const std::string& file : {outside("new"), tool("new"), tool("course/new")})
      check_refused("write", file);
    for (const char* attempt : {"read", "watch"}) check_refused(attempt, outside(""));
    if (isolation_ == Isolation::bubblewrap) check_refused("find-writable-mount", "/proc/sys");
  }

  void check_network() const {
    const Descriptor listener(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    REQUIRE(bind(listener.get(), reinterpret_cast<sockaddr*>(&address), size) == 0);
    REQUIRE(listen(listener.get(), 8) == 0);
    getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size);
    check_refused("connect", std::to_string(ntohs(address.sin_port)));

    const Descriptor mailbox(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
    sockaddr_un path{.sun_family = AF_UNIX};
    outside("mailbox").copy(path.sun_path, sizeof path.sun_path - 1);
    REQUIRE(bind(mailbox.get(), reinterpret_cast<sockaddr*>(&path), sizeof path) == 0);
    check_refused("send-datagram", outside("mailbox"));
  }

  void check_processes() const {
    const Child bystander;
    for (const char* attempt :
         {"signal", "signal-thread", "redirect-signals", "renice", "read-environment", "read-memory"})
      check_refused(attempt, bystander.id());
    const Descriptor left_open(dup(STDERR_FILENO));
    CHECK(run(trespass("use-descriptor", std::to_string(left_open.get()))).code == 1);
    CHECK(run(trespass("fork", "")).code == 1);
  }

  // The sandbox holds one end of a socket, so the other end shows when the last of it has gone.
  void check_nothing_outlives(bool grader_is_killed) const {
    auto ends = make_socket_pair();
    const TempFolder scratch;
    Command command = trespass("linger", "");
    command.scratch = scratch.path();
    command.starts_processes = true;
    command.standard_input = ends.second.get();
    std::optional<Sandbox> sandbox;
    std::optional<Child> grader;
    const auto start = [&] { sandbox.emplace(confinement(isolation_), std::move(command)); };
    if (grader_is_killed) grader.emplace(start);
    if (!grader_is_killed) start();
    std::array<char, 2> signs_of_life{};
    for (char& sign : signs_of_life) {
      REQUIRE(wait_readable(ends.first.get(), 20));
      REQUIRE(read_exactly(ends.first.get(), &sign, 1));
    }
    ends.second.close();
    grader.reset();
    sandbox.reset();
    CHECK(wait_readable(ends.first.get(), 20));
  }

  void check_limits() const {
    CHECK(shell("exit 7").code == 7);
    CHECK(shell("sleep 100", {.wall_seconds = 0.2}).ending == Ending::wall_limit);
    CHECK(shell("sleep 100", {.idle_seconds = 0.2}).ending == Ending::idle_limit);
    CHECK(shell("tail /dev/zero", {.memory_bytes = 50 << 20}).ending == Ending::memory_limit);
    CHECK(shell("for i in {1..30}; do sleep 100 & done; wait", {.tasks = 20}).ending == Ending::task_limit);
    const ProcessResult flood = shell("yes", {.output_bytes = 1000});
    CHECK(flood.ending == Ending::output_limit);
    CHECK(flood.standard_output.size() == 1000);
    CHECK(shell("exec head -c 2000000 /dev/zero > big", {.disk_bytes = 1 << 20}).ending ==
          Ending::disk_limit);
    CHECK(run(trespass("hoard-files", "30", {.disk_bytes = 1 << 20})).ending == Ending::disk_limit);
    CHECK(run(trespass("hoard-memory", "100", {.memory_bytes = 50 << 20})).ending == Ending::memory_limit);
    // Such memory could be filled and then hidden by unmapping it.
    for (const char* attempt : {"share-memory", "share-file"}) {
      CHECK(run(trespass(attempt, "/dev/zero")).code == 1);
      CHECK(run(trespass(attempt, "/dev/zero"), Isolation::none).succeeded());
    }
    CHECK(run(trespass("hoard-threads", "30", {.tasks = 20})).ending == Ending::task_limit);
    CHECK(run(trespass("spin", "", {.cpu_seconds = 1})).ending == Ending::cpu_limit);
  }

 private:
  std::string tool(const std::string& name) const { return tools_.path() / name; }
  std::string outside(const std::string& name) const { return outside_.path() / name; }
  Confinement confinement(Isolation isolation) const { return {isolation, {tool("course")}}; }

  void restore_files() const {
    write_file(outside("secret"), "the answer");
    write_file(tool("open"), "a tool");
    write_file(tool("course/secret"), "the answer");
  }

  Command trespass(const std::string& attempt, const std::string& target, SandboxLimits limits = {}) const {
    return {.arguments = {tool("trespasser"), attempt, target},
            .readable = {tools_.path()},
            .standard_input = sockets_.first.get(),
            .limits = limits};
  }

  ProcessResult run(Command command, std::optional<Isolation> isolation = std::nullopt) const {
    const TempFolder scratch;
    command.scratch = scratch.path();
    return run_sandboxed(confinement(isolation.value_or(isolation_)), std::move(command));
  }

  ProcessResult shell(const std::string& script, SandboxLimits limits = {}) const {
    return run({.arguments = {"/bin/bash", "-c", script},
                .environment = {"PATH=/usr/bin:/bin"},
                .readable = {tools_.path()},
                .starts_processes = true,
                .limits = limits});
  }

  // As a program, a compiler and a program on a GPU, whose sandboxes differ.
  void check_refused(const std::string& attempt, const std::string& target) const {
    INFO(attempt, " ", target);
    for (const auto& [starts_processes, uses_gpu] : {std::pair{false, false}, {true, false}, {false, true}}) {
      Command command = trespass(attempt, target);
      command.starts_processes = starts_processes;
      command.uses_gpu = uses_gpu;
      CHECK(run(std::move(command)).code == 1);
    }
    CHECK(read_file(outside("secret")) + read_file(tool("open")) == "the answera tool");
    // The attempt is a real one. These few also depend on the file system, on Yama or on a container.
    const std::set<std::string> uncertain = {"set-flags", "lease", "read-memory", "find-writable-mount"};
    if (!uncertain.contains(attempt)) CHECK(run(trespass(attempt, target), Isolation::none).succeeded());
    restore_files();
  }

  Isolation isolation_;
  TempFolder outside_;
  TempFolder tools_;
  std::pair<Descriptor, Descriptor> sockets_ = make_socket_pair();
};

enum class User : std::uint8_t { root, ordinary };

void check_containment(Isolation isolation, User user) {
  SKIP_UNLESS(user == User::ordinary || geteuid() == 0, "the tests do not run as root");
  const std::string trespasser = read_file(test_program("trespasser"));
  std::optional<OrdinaryUser> ordinary;
  if (user == User::ordinary) ordinary.emplace();
  SKIP_UNLESS(!obstacle_to(isolation), "this sandbox does not work here for this user");
  const Trial trial(isolation, trespasser);
  trial.check_files();
  trial.check_network();
  trial.check_processes();
  trial.check_nothing_outlives(false);
  trial.check_nothing_outlives(true);
  trial.check_limits();
}

SLOW_TEST_CASE("containment: bubblewrap as root") {
  check_containment(Isolation::bubblewrap, User::root);
}
SLOW_TEST_CASE("containment: bubblewrap as an ordinary user") {
  check_containment(Isolation::bubblewrap, User::ordinary);
}
SLOW_TEST_CASE("containment: landlock as root") {
  check_containment(Isolation::landlock, User::root);
}
SLOW_TEST_CASE("containment: landlock as an ordinary user") {
  check_containment(Isolation::landlock, User::ordinary);
}
SLOW_TEST_CASE("containment: the first ABI of landlock as root") {
  check_containment(Isolation::landlock_1, User::root);
}
SLOW_TEST_CASE("containment: the first ABI of landlock as an ordinary user") {
  check_containment(Isolation::landlock_1, User::ordinary);
}

}  // namespace
}  // namespace warpgrade::testing
