// What happens to the machine is the grader's fault, and never a finding against the student.
#include <csignal>

#include "judge/compile/diagnostics.hpp"
#include "system/locations.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

void check_is_ours(const Result& result, const std::string& cause) {
  CHECK(kinds_in(result.findings) == std::set<std::string>{"error grader-fault"});
  CHECK_SAYS(describe(result.findings), cause);
  CHECK(result.status == Status::review);
  CHECK_FALSE(result.has_lost_points());
}

// A script named nvcc must be run to find the toolkit, which would meet the fault before any submission does.
std::string path_with_real_nvcc() {
  return fmt::format("PATH={}:{}", machine().toolkit.nvcc.parent_path().string(), environment_value("PATH"));
}

Result check_host_code(const Course& course, const std::string& body) {
  course.write("a.cpp",
               "#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\nvoid scale(const float*, "
               "float*, float, int n) {" +
                   body + "}");
  return decode_result(course.run({"check", "scale", "a.cpp", "--json", "--backend", "sim"}).standard_output);
}

TEST_CASE("faults: a program that cannot start is named with the cause") {
  const auto failure_of = [](const char* program, const char* scratch) {
    return error_of([&] { run_sandboxed({Isolation::none}, {.arguments = {program}, .scratch = scratch}); });
  };
  CHECK_SAYS(failure_of("/absent/program", ""), "cannot start /absent/program");
  CHECK_SAYS(failure_of("/absent/program", ""), "No such file");
  CHECK_SAYS(failure_of("/bin/true", "/absent/folder"), "enter the scratch folder");
}

TEST_CASE("faults: a machine short of memory ends the program before the grader") {
  constexpr const char* score = "/proc/self/oom_score_adj";
  const std::string own_score = read_file(score);
  CHECK(run_sandboxed({Isolation::none}, {.arguments = {"/bin/cat", score}}).standard_output == "1000\n");
  CHECK(read_file(score) == own_score);
}

SLOW_TEST_CASE("faults: a program that is interrupted has not crashed") {
  check_is_ours(check_host_code(Course(), "raise(n > 100 ? SIGINT : SIGKILL);"), "was killed by signal");
  for (const int signal : {SIGINT, SIGQUIT, SIGHUP, SIGTERM, SIGKILL})
    CHECK_THROWS_AS(explain_ending({Ending::signalled, signal}, true), GraderFault);
  CHECK(explain_ending({Ending::signalled, SIGSEGV}, true).kind == FindingKind::crash);
  CHECK(explain_ending({Ending::memory_limit, SIGKILL}, true).kind == FindingKind::memory_limit);
}

TEST_CASE("faults: a compiler that is interrupted has found no error") {
  for (const char* signal : {"TERM", "KILL"}) {
    // A host compiler that is killed as it starts, under the real nvcc.
    const TempFolder tools;
    Toolkit toolkit = machine().toolkit;
    toolkit.host_compiler = tools.path() / "bin/g++";
    write_file(toolkit.host_compiler,
               fmt::format("#!/bin/sh\ncase \"$*\" in *.warpgrade-0*) kill -{} $$;; esac\nexec {} \"$@\"\n",
                           signal, machine().toolkit.host_compiler.string()));
    fs::permissions(toolkit.host_compiler, fs::perms::owner_all);
    CHECK_SAYS(error_of([&] {
                 build_submission(toolkit, {Isolation::none}, {{{"a.cu", "int main() {}"}}});
               }),
               "the compiler was");
  }
  for (const char* report : {"g++: fatal error: Killed signal terminated program cc1plus",
                             "collect2: fatal error: ld terminated with signal 15 [Terminated]",
                             "nvcc error   : 'cicc' died due to signal 2",
                             "a.s: Fatal error: can't write 8 bytes: 'Disk quota exceeded'"})
    CHECK_THROWS_AS(throw_if_machine_failed({Ending::exited, 1, "", report}), GraderFault);
  CHECK_NOTHROW(
      throw_if_machine_failed({Ending::exited, 1, "", "nvcc error   : 'cicc' died due to signal 11"}));
}

TEST_CASE("faults: a write that finds no room says that the disk is full") {
  CHECK_SAYS(error_of([] { write_file("/dev/full", "text"); }), "cannot write /dev/full: the disk is full");
}

SLOW_TEST_CASE("faults: a full disk costs nothing and is not remembered") {
  const auto bubblewrap = find_on_path("bwrap");
  const Course course;
  const TempFolder small;
  const auto on_disk_of = [&](unsigned kilobytes, Words command) {
    command.insert(command.begin(), {*bubblewrap, "--dev-bind", "/", "/", "--size",
                                     std::to_string(kilobytes << 10), "--tmpfs", small.path()});
    return execute(command, course.path(),
                   {"TMPDIR=" + small.path().string(), "WARPGRADE_SANDBOX=none", path_with_real_nvcc()});
  };
  SKIP_UNLESS(bubblewrap && on_disk_of(4, {"true"}).succeeded(), "bubblewrap cannot make a small disk here");
  course.write("a.cu", Course::solution + "// " + small.path().string());
  const Words check = {warpgrade_program(), "check", "scale", "a.cu", "--json", "--backend", "sim"};
  for (const unsigned kilobytes : {8, 600, 3000})
    check_is_ours(decode_result(on_disk_of(kilobytes, check).standard_output), "is full");
  CHECK(decode_result(on_disk_of(100'000, check).standard_output).score == 90);
}

SLOW_TEST_CASE("faults: a low ulimit costs nothing and is named and not remembered") {
  const Course course;
  course.write("a.cu", Course::solution + "// " + course.path().string());
  const auto check_under = [&](const std::string& limit) {
    return execute({"bash", "-c", "ulimit " + limit + " && exec \"$@\"", "bash", warpgrade_program(), "check",
                    "scale", "a.cu", "--json", "--backend", "sim"},
                   course.path(), {path_with_real_nvcc()});
  };
  Words limits = {"-f 1000", "-f 600000"};
#if !defined(WARPGRADE_SANITIZED)  // the address sanitizer reserves terabytes
  limits.emplace_back("-v 16000000");
#endif
  for (const std::string& limit : limits) {
    const ProcessResult process = check_under(limit);
    INFO(limit, process.standard_error);
    REQUIRE(process.code == 3);
    check_is_ours(decode_result(process.standard_output), "ulimit " + limit.substr(0, 2));
  }
  CHECK(decode_result(check_under("-c 0").standard_output).score == 90);
}

SLOW_TEST_CASE("faults: the stack has one size whatever the shell's is") {
  const Course course;
  course.write("a.cpp",
               "#include <sys/resource.h>\nint main() { rlimit l; getrlimit(RLIMIT_STACK, &l); return "
               "l.rlim_cur != 8 << 20; }");
  for (const std::string size : {"2048", "hard"}) {
    CHECK(execute({"bash", "-c", "ulimit -S -s " + size + " && exec \"$0\" run a.cpp", warpgrade_program()},
                  course.path())
              .succeeded());
  }
}

TEST_CASE("faults: a missing folder for temporary files is named") {
  const ProcessResult process =
      Course().run({"check", "scale", "reference/scale.cu"}, {"TMPDIR=/no/such/place"});
  CHECK(process.code == 3);
  CHECK_SAYS(process.standard_error, "no folder /no/such/place for temporary files; set TMPDIR");
}

SLOW_TEST_CASE("endings: each says what was refused or how much was allowed") {
  const Course course;
  const auto first_finding = [&](const std::string& body) {
    return check_host_code(course, body).findings.at(0);
  };
  const Finding refused = first_finding("static char* volatile p; p = (char*)malloc(1UL << 46); *p = 1;");
  CHECK(refused.kind == FindingKind::memory_limit);
  CHECK_SAYS(refused.message, "after being refused memory; it may use 256 MB");
  CHECK(refused.line == 4);
  CHECK(first_finding("static char* volatile p; *p = 1;").kind == FindingKind::crash);
  CHECK_SAYS(first_finding("while (true) puts(\"0123456789012345678901234567890123456789\");").message,
             "printed more than the 16 MB allowed");
  CHECK_SAYS(first_finding("if (system(\"true\")) exit(1);").hint, "It calls system, which fails here");
}

SLOW_TEST_CASE("faults: a timeout says whether a clock decided it") {
  const Course course;
  const Result on_host = check_host_code(course, "for (volatile int i = 0; n > 100; i = 0) {}");
  const Result on_device = course.check(
      edited(Course::solution, "if (i < n)", "while (i < n) *(volatile float*)out = 1; if (i < n)"));
  for (const Result* result : {&on_host, &on_device}) {
    const auto timeout = std::ranges::find(result->findings, FindingKind::timeout, &Finding::kind);
    REQUIRE(timeout != result->findings.end());
    CHECK(timeout->by_wall_clock == (result == &on_host));
  }
  for (const Ending ending : {Ending::cpu_limit, Ending::wall_limit})
    CHECK(explain_ending({ending}, true).by_wall_clock);
}

}  // namespace
}  // namespace warpgrade::testing
