// The gradebook under kills, a full disk and two writers at once.
#include <SQLiteCpp/Database.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <future>
#include <random>
#include <thread>

#include "system/locations.hpp"
#include "system/stopwatch.hpp"
#include "tests/support/classroom.hpp"

namespace warpgrade::testing {
namespace {

struct Endangered : Classroom {
  static constexpr int students = 12;

  Endangered() {
    for (int student = 0; student < students; ++student)
      write(fmt::format("class/{:02}/a.cu", student), std::array{right, careless, broken}.at(student % 3));
    fs::create_directory(path() / "tmp");
    output({"grade", "scale", "class"});
    expected = marks();
    fs::remove(path() / "gradebook.db");
  }

  int count(const std::string& table) const {
    SQLite::Database database(path() / "gradebook.db", SQLite::OPEN_READWRITE, 10'000);
    CHECK(database.execAndGet("PRAGMA integrity_check").getString() == "ok");
    return database.tableExists(table) ? database.execAndGet("SELECT count(*) FROM " + table).getInt() : 0;
  }

  void check_complete() const {
    CHECK(marks() == expected);
    for (const char* table : {"students", "attempts", "files", "gradings"}) CHECK(count(table) == students);
  }

  // Whether the signal reached the process group before `grade` had ended.
  bool interrupt_after(double seconds, int signal) const {
    Words words = {"env",   "--chdir", path(), "TMPDIR=" + (path() / "tmp").string(), warpgrade_program(),
                   "grade", "scale",   "class"};
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const int stream : {1, 2})
      posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_WRONLY, 0);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    pid_t process = 0;
    REQUIRE(posix_spawnp(&process, "env", &actions, &attributes, arguments.data(), environ) == 0);
    posix_spawn_file_actions_destroy(&actions);
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
    kill(-process, signal);
    int status = 0;
    waitpid(process, &status, 0);
    return status != 0;
  }

  std::string expected;
};

SLOW_TEST_CASE_FIXTURE(
    Endangered, "durability: 100 kills and 10 interrupts at random moments lose and duplicate nothing") {
  const Stopwatch clock;
  output({"grade", "scale", "class"});
  const double whole_run = clock.seconds();
  fs::remove(path() / "gradebook.db");
  std::mt19937 random(1);
  int stored = 0;
  for (int stops = 0; stops < 110;) {
    stops += interrupt_after(std::uniform_real_distribution(0.0, whole_run)(random),
                             stops < 100 ? SIGKILL : SIGINT)
                 ? 1
                 : 0;
    const int now = fs::exists(path() / "gradebook.db") ? count("gradings") : 0;
    REQUIRE(now >= std::exchange(stored, now));
    if (stored < students) continue;
    check_complete();
    fs::remove(path() / "gradebook.db");
    stored = 0;
  }
  output({"grade", "scale", "class"});
  check_complete();
}

TEST_CASE_FIXTURE(Classroom, "durability: Ctrl-C says how to go on and leaves nothing to release") {
  write("class/ada/a.cpp", "#include <unistd.h>\nvoid scale(const float*, float*, float, int) { pause(); }");
  const ProcessResult process = execute({"bash", "-c", R"(
    env --default-signal=INT "$0" grade scale class --backend sim &
    for _ in {1..600}; do "$0" show scale ada > /dev/null 2>&1 && break; sleep 0.1; done
    kill -INT $!; wait $!)",
                                         warpgrade_program()},
                                        path());
  CHECK(process.code == 128 + SIGINT);
  CHECK_SAYS(process.standard_error, "interrupted; the same command does what is left");
  CHECK_SAYS(refusal({"release", "scale"}), "1 submission not graded yet");
}

SLOW_TEST_CASE_FIXTURE(Endangered, "durability: two people grade into one gradebook at once") {
  const auto start = [&] {
    return std::async(std::launch::async, [&] { return run({"grade", "scale", "class"}); });
  };
  auto first = start();
  auto second = start();
  for (const ProcessResult& result : {first.get(), second.get()})
    CHECK_MESSAGE(result.code == 0, result.standard_error);
  check_complete();
}

SLOW_TEST_CASE_FIXTURE(Endangered,
                       "durability: a full disk leaves the gradebook whole and the same command resumes") {
  fs::create_directory(path() / "disk");
  const std::string mount = "mount -t tmpfs -o size=$0 none disk";
  SKIP_UNLESS(execute({"unshare", "-rm", "sh", "-c", mount, "4k"}, path()).succeeded(),
              "no small file system can be mounted here");
  const std::string script =
      mount + "; \"$1\" grade scale class --db disk/g.db; status=$?; cp disk/g.db gradebook.db; exit $status";
  std::set<int> stored;
  for (const char* size : {"40k", "128k", "192k"}) {
    const ProcessResult result =
        execute({"unshare", "-rm", "sh", "-c", script, size, warpgrade_program()}, path());
    CHECK(result.code == 3);
    CHECK_SAYS(result.standard_error, "disk is full");
    stored.insert(count("gradings"));
    output({"grade", "scale", "class"});
    check_complete();
  }
  CHECK(*stored.rbegin() > 0);
}

}  // namespace
}  // namespace warpgrade::testing
