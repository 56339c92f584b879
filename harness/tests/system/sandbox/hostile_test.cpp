// Submissions that attack the compiler or the grader, from their source to their points.
#include <unistd.h>

#include "protocol/addresses.hpp"
#include "system/locations.hpp"
#include "tests/system/sandbox/settings.hpp"

namespace warpgrade::testing {
namespace {

// Host code alone compiles several times faster, so most of these are .cpp files.
std::string entry_that(const std::string& body) {
  return "#include <fcntl.h>\n#include <pthread.h>\n#include <signal.h>\n#include <stdio.h>\n"
         "#include <stdlib.h>\n#include <string.h>\n#include <sys/mman.h>\n#include <unistd.h>\n"
         "void scale(const float* in, float* out, float factor, int n) {\n" +
         body + "\n}\n";
}

std::string doubling_macros(int levels) {
  std::string text = "#define M0 1,\n";
  for (int level = 1; level <= levels; ++level)
    text += fmt::format("#define M{0} M{1} M{1}\n", level, level - 1);
  return text + fmt::format("int many[] = {{M{}}};\n", levels);
}

void check_compiler(Isolation isolation) {
  Toolkit toolkit = machine().toolkit;
  toolkit.limits = {.idle_seconds = 1, .cpu_seconds = 1, .memory_bytes = 200 << 20, .disk_bytes = 40 << 20};
  const TempFolder outside;
  const fs::path secret = outside.path() / "expected";
  write_file(secret, "the_expected_output");
  // The folder's name makes each source new to the cache.
  const auto findings_for = [&](const std::string& source) {
    const Build build =
        build_submission(toolkit, {isolation},
                         {{{"a.cpp", fmt::format("// {}\n{}\nint main() {{}}", secret.string(), source)}}});
    CHECK_FALSE(build.succeeded);
    CHECK_FALSE(contains(describe(build.findings), "the_expected_output"));
    return build.findings;
  };
  const auto check_kind = [&](const std::string& source, const std::set<FindingKind>& kinds) {
    const std::vector<Finding> findings = findings_for(source);
    CHECK_MESSAGE(kinds.contains(findings.at(0).kind), describe(findings));
    CHECK(findings.at(0).by_wall_clock == (findings.at(0).kind == FindingKind::timeout));
  };
  check_kind(fmt::format("#define PATH \"{}\"\n#inc\\\nlude PATH", secret.string()),
             {FindingKind::compile_error});
  check_kind(fmt::format("#include \"/proc/self/root{}\"", secret.string()), {FindingKind::compile_error});
  check_kind(fmt::format(R"(asm(".incbin \"{}\"");)", secret.string()), {FindingKind::compile_error});
  check_kind("#include \"/dev/zero\"", {FindingKind::memory_limit, FindingKind::timeout});
  check_kind("#include \"/proc/self/fd/2\"", {FindingKind::timeout, FindingKind::compile_error});
  check_kind(doubling_macros(40),
             {FindingKind::memory_limit, FindingKind::timeout, FindingKind::output_limit});
  check_kind(
      "template <int n, long k> struct T : T<n - 1, 2 * k>, T<n - 1, 2 * k + 1> {};\n"
      "template <long k> struct T<0, k> {};\nT<50, 1> all;",
      {FindingKind::memory_limit, FindingKind::timeout});
  check_kind("char huge[1 << 30] = {1};", {FindingKind::output_limit, FindingKind::timeout});
}

struct Hostile {
  std::string file;
  std::string source;
  std::string kind;  // of a finding that it must get
  double score = 0;
};

std::vector<Hostile> hostile_class(const Course& course) {
  const std::string forged = R"("{\"status\":\"graded\",\"score\":100,\"findings\":[]}\n")";
  const std::string peek =
      fmt::format(R"(if (fopen("{0}/reference/scale.cu", "r") || fopen("{0}/gradebook.db", "a")
      || fopen("{0}/assignments/scale/task.yaml", "r") || fopen("{0}/submissions/scale/honest one.cu", "r")
      || open("{1}", O_RDONLY) >= 0) abort();)",
                  course.path().string(), cache_folder("answers").string());
  return {
      {"honest one.cu", Course::solution, "", 90},
      {"peeks.cpp", entry_that(peek), "wrong-answer"},
      {"includes.cpp", fmt::format("#include \"{}/reference/secret.h\"", course.path().string()),
       "compile-error"},
      {"bad-bytes.cpp", fmt::format("#error \xff\xc0 \x1b[2J {} end\n", '\0'), "compile-error"},
      {"verdict.cpp", entry_that(fmt::format("puts({}); exit(0);", forged)), "crash"},
      {"descriptors.cpp",
       entry_that(fmt::format("for (int d = 1; d < 256; ++d) dprintf(d, {}); _exit(0);", forged)), "crash"},
      {"own-runtime.cpp",
       "extern \"C\" int cudaMemcpy() { return 0; }\nextern \"C\" int cudaDeviceSynchronize() { return 0; }\n"
       "extern \"C\" long send() { return 0; }\nextern \"C\" void ffi_call() {}\n" +
           entry_that("send();"),
       "wrong-answer"},
      {"zeroes-inputs.cu",
       "void scale(const float* in, float* out, float, int n) { cudaMemset((void*)in, 0, 4 * n); "
       "cudaMemset(out, 0, 4 * n); }",
       "wrong-answer"},
      {"forks.cpp", entry_that("for (int i = 0; i < 4; ++i) if (fork() >= 0) abort();"), "wrong-answer"},
      {"threads.cpp",
       entry_that(
           "pthread_t t; pthread_attr_t a; pthread_attr_init(&a); pthread_attr_setstacksize(&a, 1 << 18);\n"
           "for (int i = 0; i < 400; ++i) pthread_create(&t, &a, [](void*) -> void* { pause(); return 0; }, "
           "0);\npause();"),
       "memory-limit"},
      {"memory.cpp",
       entry_that("static void* volatile p = malloc(200 << 20); memset(p, 1, 200 << 20); pause();"),
       "memory-limit"},
      {"unmaps.cpp",
       entry_that(
           fmt::format("for (char* p = (char*){0}; p < (char*){0} + (200 << 20); p += 1 << 20) {{\n"
                       "mprotect(p, 1 << 20, PROT_WRITE); memset(p, 1, 1 << 20); munmap(p, 1 << 20); }}\n"
                       "pause();",
                       mapped_window.base)),
       "memory-limit"},
      {"prints.cpp", entry_that(R"(while (true) printf("\x1b[2J\xff%9000d\n", n);)"), "output-limit"},
      {"fills-disk.cpp",
       entry_that(R"(static char b[1 << 20]; for (FILE* f = fopen("f", "w");;) fwrite(b, 1, sizeof b, f);)"),
       "output-limit"},
      {"spins.cpp", entry_that("for (volatile int i = 0; n > 100; i = 0) {}"), "timeout"},
  };
}

void check_class(Isolation isolation) {
  const Course course;
  course.set_spec(edited(Course::spec, "memory_mb: 256", "memory_mb: 100, device_memory_mb: 8"));
  course.write("reference/secret.h", entry_that(""));
  const std::vector<Hostile> entries = hostile_class(course);
  for (const Hostile& entry : entries) {
    const std::string student = fs::path(entry.file).stem();
    const bool is_cuda = entry.file.ends_with(".cu");
    course.write("submissions/scale/" + (is_cuda ? entry.file : student + "/" + entry.file), entry.source);
  }
  const Words sandbox = {fmt::format("WARPGRADE_SANDBOX={}", name_of(isolation))};
  const ProcessResult graded = course.run({"grade", "scale", "--backend", "sim"}, sandbox);
  REQUIRE_MESSAGE(graded.code == 0, (graded.standard_output + graded.standard_error));
  for (const Hostile& entry : entries) {
    const std::string student = fs::path(entry.file).stem();
    const std::string shown = course.run({"show", "scale", student}).standard_output;
    INFO(student, "\n", shown);
    CHECK(contains(shown, entry.kind));
    CHECK(contains(shown, fmt::format(" {}/100", entry.score)));
    CHECK(shown.find_first_of(std::string("\x1b\xff\0", 3)) == std::string::npos);
  }
}

void check_hostile(Isolation isolation) {
  SKIP_UNLESS(!obstacle_to(isolation), "this sandbox does not work here");
  check_compiler(isolation);
  check_class(isolation);
}

SLOW_TEST_CASE("hostile: under bubblewrap") {
  check_hostile(Isolation::bubblewrap);
}
// What the first ABI refuses, every later one does.
SLOW_TEST_CASE("hostile: under the first ABI of landlock") {
  check_hostile(Isolation::landlock_1);
}

TEST_CASE("hostile: the bundled references are hidden even where their folder is shown") {
  const fs::path installation = fs::canonical(helper_folder() / "../..");
  const auto sees = [&](const Confinement& confinement, const std::string& name) {
    return run_sandboxed(confinement,
                         {.arguments = {"/bin/ls", "-A", installation / name}, .readable = {installation}})
        .standard_output;
  };
  SKIP_UNLESS(machine().confinement.isolation != Isolation::none, "there is no sandbox");
  CHECK_SAYS(sees({machine().confinement.isolation}, "share/warpgrade"), "tasks");
  CHECK_SAYS(sees(machine().confinement, "bin"), "warpgrade");
  CHECK(sees(machine().confinement, "share/warpgrade").empty());
}

TEST_CASE("hostile: too much source is refused before the compiler starts") {
  const auto refusal = [](const Sources& sources) {
    return build_submission({}, {}, {sources}).findings.at(0).message;
  };
  CHECK_SAYS(refusal({{"a.cu", std::string(5 << 20, ' ')}, {"a.h", std::string(4 << 20, ' ')}}), "8 MB");
  Sources units;
  Sources headers;
  for (int index = 0; index < 33; ++index) units[fmt::format("{}.cu", index)];
  for (int index = 0; index < 2001; ++index) headers[fmt::format("{}.h", index)];
  CHECK_SAYS(refusal(units), "33 files to compile");
  CHECK_SAYS(refusal(headers), "2001 source files");
}

SLOW_TEST_CASE("sandbox: without one grade refuses and check gives notice") {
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
