// The commands, as their users meet them.
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

std::string with_host_code(const std::string& code) {
  return "#include <cstdio>\n#include <cstdlib>\n#include <cstring>\n" +
         edited(Course::solution, "  multiply<<<", code + "\n  multiply<<<");
}

std::map<std::string, Json> exported(const Course& course) {
  const Json output = Json::parse(course.run({"export", "scale", "--format", "json"}).standard_output);
  std::map<std::string, Json> grades;
  for (const Json& grade : output["grades"]) grades[grade["student"]] = grade;
  return grades;
}

SLOW_TEST_CASE("grade: a submission that fails in any way costs that student alone") {
  const Course course;
  const std::map<std::string, std::string> failures = {
      {"compile-error", "not C++"},
      {"crash", with_host_code("std::puts(\"\\x1b[2J\"); std::exit(0);")},
      {"timeout", with_host_code("for (volatile int i = 0;; i = i + 1) {}")},
      {"memory-limit",
       with_host_code(
           "while (true) { void* volatile p = std::malloc(1 << 24); std::memset(p, 1, 1 << 24); }")},
      {"output-limit", with_host_code("while (true) std::printf(\"%100000d\", 1);")},
  };
  for (const auto& [kind, source] : failures) course.write("submissions/scale/" + kind + ".cu", source);
  course.write("submissions/scale/right/any name.cu", Course::solution);
  const ProcessResult graded = course.run({"grade", "scale", "--backend", "sim"});
  CHECK(graded.code == 0);
  CHECK_SAYS(graded.standard_error, "[6/6]");
  CHECK_SAYS(graded.standard_output, "6 submissions: 5 graded, 1 with points pending, 0 to review");
  const auto grades = exported(course);
  CHECK(grades.at("right")["score"] == 90);
  for (const auto& failure : failures) {
    CHECK(grades.at(failure.first)["score"] == 0);
    CHECK(grades.at(failure.first)["findings"][0]["kind"] == failure.first);
  }
  const std::string shown = course.run({"show", "scale", "crash"}).standard_output;
  CHECK_SAYS(shown, "it printed | \\x1b[2J");
  CHECK_FALSE(contains(shown, "\x1b"));
}

SLOW_TEST_CASE("grade: new points need no compile and new sources make a new attempt") {
  const Course course;
  course.write("submissions/scale/student.cu", Course::solution);
  const Words grade = {"grade", "scale", "--backend", "sim"};
  REQUIRE(course.run(grade).code == 0);
  course.set_spec(edited(Course::spec, "points: 60", "points: 30"));
  const TempFolder cache;
  for (int round = 0; round < 2; ++round)
    REQUIRE(course.run(grade, {"XDG_CACHE_HOME=" + cache.path().string()}).code == 0);
  CHECK(fs::is_empty(cache.path() / "warpgrade/builds"));
  CHECK(exported(course).at("student")["score"] == 60);

  course.write("submissions/scale/student.cu", "");
  REQUIRE(course.run(grade).code == 0);
  const Json shown = Json::parse(course.run({"show", "scale", "student", "--json"}).standard_output);
  CHECK(shown["attempt"] == 2);
  CHECK(shown["history"].size() == 3);
  CHECK_SAYS(shown["provenance"]["toolkit"].get<std::string>(), machine().toolkit.version);
}

SLOW_TEST_CASE("grade: a fault of the grader is review and never replaces a score") {
  const Course course;
  course.write("submissions/scale/early.cu", Course::solution);
  REQUIRE(course.run({"grade", "scale", "--backend", "sim"}).code == 0);
  course.write("submissions/scale/late.cu", Course::solution);
  course.write("broken-cache/warpgrade/answers", "a file where a folder belongs");
  CHECK(course
            .run({"grade", "scale", "--backend", "sim", "--fresh"},
                 {"XDG_CACHE_HOME=" + (course.path() / "broken-cache").string()})
            .code == 3);
  CHECK(exported(course).at("early")["score"] == 90);
  CHECK(exported(course).at("late")["status"] == "review");
  CHECK(course.run({"grade", "scale", "--backend", "sim"}).code == 0);
  CHECK(exported(course).at("late")["score"] == 90);
}

SLOW_TEST_CASE("gpu: a later grade fills in only the pending points and only on the named model") {
  NEEDS_GPU();
  const Course course;
  course.write("submissions/scale/student.cu", Course::solution);
  REQUIRE(course.run({"grade", "scale", "--backend", "sim"}).code == 0);
  const Json before = exported(course).at("student");
  REQUIRE(course.run({"grade", "scale"}).code == 0);
  const Json after = exported(course).at("student");
  CHECK(after["score"] == 100);
  CHECK(after["cases"][0] == before["cases"][0]);
  CHECK(after["provenance"]["gpu"] == machine().gpu.card->name);
  CHECK(after["times"][0]["ms"] > 0);
  course.set_spec(Course::spec + "gpu: No Such Model\n");
  CHECK_SAYS(course.run({"grade", "scale"}).standard_error, "No Such Model");
  CHECK(exported(course).at("student")["pending"] == 10);
}

SLOW_TEST_CASE("commands: bad usage and bad input exit with 2 and name the cause") {
  const Course course;
  const std::vector<std::pair<Words, std::string>> mistakes = {
      {{"chek"}, "did you mean 'check'"},
      {{"check", "scael", "a.cu"}, "did you mean 'scale'"},
      {{"check", "scale", "absent.cu"}, "absent.cu: No such file"},
      {{"check", "scale", "reference/scale.cu", "--backend", "cpu"}, "--backend"},
      {{"grade", "scale"}, "there is no folder or archive submissions/scale"},
      {{"show", "scale", "nobody"}, "there is no gradebook"},
      {{"export", "--format", "cvs"}, "did you mean 'csv'"},
  };
  for (const auto& mistake : mistakes) {
    const ProcessResult result = course.run(mistake.first);
    CHECK(result.code == 2);
    CHECK_SAYS(result.standard_error, mistake.second);
  }
  CHECK_FALSE(fs::exists(course.path() / "gradebook.db"));
  course.write("reference/scale.cu", "broken");
  course.write("a.cu", Course::solution);
  CHECK_SAYS(course.run({"check", "scale", "a.cu"}).standard_error,
             "the reference of task 'scale' does not build\nscale.cu:1: ");
}

SLOW_TEST_CASE("run: input and files and output pass through and the profile goes to standard error") {
  const Course course;
  course.write("data.txt", "5");
  course.write("a.cu", "#include <cstdio>\n" + Course::solution + R"(int main(int, char** arguments) {
    float x, factor, *d;
    std::scanf("%f", &x);
    std::fscanf(std::fopen(arguments[1], "r"), "%f", &factor);
    cudaMalloc(&d, 4);
    cudaMemcpy(d, &x, 4, cudaMemcpyHostToDevice);
    scale(d, d, factor, 1);
    cudaMemcpy(&x, d, 4, cudaMemcpyDeviceToHost);
    std::printf("%g", x);
    std::fputs("saved", std::fopen("out.txt", "w"));
  })");
  const ProcessResult result =
      run_warpgrade({"run", "a.cu", "--profile", "-o", "kept", "--", "data.txt"}, course.path(), {}, "3");
  CHECK(result.code == 0);
  CHECK(result.standard_output == "15");
  CHECK(read_file(course.path() / "kept/out.txt") == "saved");
  for (const char* part :
       {"kernel multiply<<<(1,1,1), (64,1,1)>>>", "a.cu:4", "occupancy", "to device",
        "a.cu:14: warning: d (4 bytes) is never freed [leak]", "14 | cudaMalloc(&d, 4);"}) {
    CHECK_SAYS(result.standard_error, part);
  }
}

SLOW_TEST_CASE("check: a whole program gets its files and is compared as text") {
  const Course course;
  const std::string echo =
      "#include <cstdio>\nint main() { char word[9]; std::fscanf(std::fopen(\"in.txt\", \"r\"), \"%8s\", "
      "word); std::printf(\"got %s\", word); }";
  course.write("reference/scale.cu", echo);
  course.set_spec(
      "{title: Echo, reference: ../../reference/scale.cu, program: {sizes: n, compare: text, files: {in.txt: "
      "'x{n}'}},"
      " cases: {one: {n: 4}}, rubric: {correct: {points: 5, correct: all}}}");
  CHECK(course.check(edited(echo, "got %s", "got\\n %s\\n")).score == 5);
  CHECK_SAYS(course.check(edited(echo, "got %s", "got %s!")).findings.at(0).message,
             "word 2 of the output is 'x4!', expected 'x4'");
}

SLOW_TEST_CASE("doctor: tries the simulator and the sandbox") {
  const ProcessResult healthy = run_warpgrade({"doctor"});
  CHECK(healthy.code == 0);
  CHECK_SAYS(healthy.standard_output, "compiled and ran a kernel");
  const ProcessResult exposed = run_warpgrade({"doctor"}, repository(), {"WARPGRADE_SANDBOX=none"});
  CHECK(exposed.code == 3);
  CHECK_SAYS(exposed.standard_output, "Unset WARPGRADE_SANDBOX");
}

}  // namespace
}  // namespace warpgrade::testing
