// Tasks that keep a course's own driver, library, build and data.
#include "authoring/advice.hpp"
#include "tests/judge/courses/course_copy.hpp"

namespace warpgrade::testing {
namespace {

SLOW_TEST_CASE("courses: a driver and its Makefile grade a student's file unchanged") {
  const CourseCopy course("course-driver");
  const Result good = course.check(course.text("good.cu"));
  CHECK_MESSAGE(good.score == 100, describe(good.findings));
  CHECK(good.findings.empty());

  const Result bad = course.check(course.text("bad.cu"));
  CHECK(criterion(bad, "clean").points == 0);
  CHECK(points_at(finding_of(bad.findings, FindingKind::out_of_bounds), 9, 1));

  const ProcessResult verified = run_warpgrade({"verify", course.path(), "--backend", "sim"});
  CHECK_MESSAGE(verified.code == 0, verified.standard_output);
  CHECK_SAYS(verified.standard_output + verified.standard_error, "could forge");
}

SLOW_TEST_CASE("courses: a driver that rejects the answer gives wrong-answer in its own words") {
  const CourseCopy course("course-driver");
  const Result result = course.check(edited(course.text("good.cu"), "at == 0 ||", "at != 0 &&"));
  CHECK(result.score == 0);
  CHECK(!has_kind(result.findings, FindingKind::crash));
  CHECK_SAYS(finding_of(result.findings, FindingKind::wrong_answer).message, "FAIL: mark 0 is 0, not 1");
}

SLOW_TEST_CASE("courses: a library and a folder of data for each case") {
  const CourseCopy course("course-library");
  const Result good = course.check(course.text("good.cu"));
  CHECK_MESSAGE(good.score == 100, describe(good.findings));
  const Result bad = course.check(course.text("bad.cu"));
  CHECK(bad.score == 0);
  CHECK_SAYS(finding_of(bad.findings, FindingKind::wrong_answer).message, "'rejected', expected 'accepted'");
  CHECK(finding_of(bad.findings, FindingKind::wrong_answer).line == 5);

  const std::string on_host =
      edited(course.text("good.cu"), "cudaMemcpy(left, card_apart, bytes, cudaMemcpyDeviceToHost);",
             "for (int k = 0; k < count; ++k) left[k] = fabsf(left[k] - right[k]);");
  const Result cheat = course.check(on_host);
  CHECK(cheat.score == 0);
  CHECK(has_kind(cheat.findings, FindingKind::not_on_device));
}

TEST_CASE("courses: the course's files win over a student's copies") {
  const CourseCopy course("course-library");
  const TempFolder upload;
  write_file(upload.path() / "answer.cu", course.text("bad.cu"));
  write_file(upload.path() / "labkit.h", course.text("labkit/labkit.h"));
  write_file(upload.path() / "lib/labkit.cpp", edited(course.text("labkit/labkit.cpp"), "same ?", "true ?"));
  const Result result = decode_result(
      run_warpgrade({"check", course.path(), upload.path(), "--json", "--backend", "sim"}).standard_output);
  CHECK(result.score == 0);
  CHECK(std::ranges::count(result.findings, FindingKind::replaced_file, &Finding::kind) == 1);
  CHECK_SAYS(finding_of(result.findings, FindingKind::replaced_file).message, "labkit.cpp");
}

SLOW_TEST_CASE("courses: a changed Makefile or driver is noted although the task takes neither") {
  const CourseCopy course("course-driver");
  const TempFolder download;
  const fs::path upload = download.path() / "ada";
  write_file(upload / "student.cu", course.text("good.cu"));
  write_file(upload / "seq/runs.h", course.text("seq/runs.h"));
  for (const char* name : {"Makefile", "driver.cpp"}) write_file(upload / name, course.text(name) + "#\n");
  const Result result = decode_result(
      run_warpgrade({"check", course.path(), upload, "--json", "--backend", "sim"}).standard_output);
  CHECK(result.score == 100);
  REQUIRE_MESSAGE(result.findings.size() == 2, describe(result.findings));
  CHECK(kinds_in(result.findings) == std::set<std::string>{"note replaced-file"});
  CHECK_SAYS(describe(result.findings), "the course's own Makefile is used");
  const ProcessResult graded = run_warpgrade(
      {"grade", course.path(), download.path(), "--backend", "sim", "--db", course.path() / "grades.db"});
  CHECK_SAYS(graded.standard_error, "Makefile: left out, as the course's own is used");
}

TEST_CASE("courses: a folder of support holds no kit and a second solution in it is warned of") {
  const CourseCopy course("course-driver");
  course.edit_spec("[driver.cpp, seq, Makefile]", "[.]");
  for (const char* name : {"kits/autograder.zip", "for-students/task.yaml"}) course.write(name, "secret");
  Task task = load_task(course.path());
  CHECK(std::ranges::none_of(task.support, [](const auto& file) { return file.second == "secret"; }));
  CHECK(advise_on_support(task).empty());
  course.write("old/mine.cu.bak", course.text("bad.cu"));
  task = load_task(course.path());
  REQUIRE(advise_on_support(task).size() == 1);
  CHECK_SAYS(advise_on_support(task).front(), "add \"!old/mine.cu.bak\"");
}

TEST_CASE("courses: a reference that prints a time is the task's fault") {
  const CourseCopy course("course-library");
  course.edit_spec("  ignore: ['^\\[timer\\]']\n", "");
  const ProcessResult result =
      run_warpgrade({"check", course.path(), course.path() / "good.cu", "--backend", "sim"});
  CHECK(result.code == 2);
  CHECK_SAYS(result.standard_error, "this line changes: [timer] kernel:");
  CHECK_SAYS(result.standard_error, "program.ignore");
}

SLOW_TEST_CASE("courses: an old Makefile builds and the course's sources are compiled once") {
  const CourseCopy course("old-makefile");
  // The program prints when the library was compiled, and that must equal what the reference prints.
  const Result old_style =
      course.check(edited(course.text("solution.cu"), "cudaDeviceSynchronize", "cudaThreadSynchronize"));
  CHECK_MESSAGE(old_style.score == 100, describe(old_style.findings));
  // The library calls what the task forbids to students.
  CHECK(!has_kind(old_style.findings, FindingKind::forbidden));

  const Result overrun = course.check(edited(course.text("solution.cu"), "on_card, count);\n    cudaFree",
                                             "on_card, count + 999);\n    cudaFree"));
  const auto in_library = std::ranges::find(overrun.findings, Severity::error, &Finding::severity);
  REQUIRE(in_library != overrun.findings.end());
  CHECK_MESSAGE(in_library->line == 11, describe(overrun.findings));
  CHECK(std::ranges::count(in_library->related, "lib/card.cpp", &Place::file) == 1);
}

SLOW_TEST_CASE("courses: forbid and compile errors hold for the student's part of a build") {
  const CourseCopy course("old-makefile");
  const std::string solution = course.text("solution.cu");
  const Result managed =
      course.check(edited(solution, "cudaFree(on_card);", "cudaMallocManaged(&on_card, 4);"));
  CHECK(finding_of(managed.findings, FindingKind::forbidden).line == 12);
  const Result broken = course.check(edited(solution, "*= 2", "*= two"));
  CHECK(finding_of(broken.findings, FindingKind::compile_error).line == 4);
  const Result peeking = course.check("int hidden[] = {\n#include \"../data/1/in.txt\"\n};\n");
  CHECK_SAYS(finding_of(peeking.findings, FindingKind::compile_error).message, "No such file");
}

TEST_CASE("courses: a build that fails for the reference too is not the student's fault") {
  const CourseCopy course("old-makefile");
  course.edit_spec("build: make", "build: make lesson");
  course.write("other.cu", "void double_all(int*, int) {}\n");
  const ProcessResult result = run_warpgrade({"check", course.path(), course.path() / "other.cu"});
  CHECK(result.code == 2);
  CHECK_SAYS(result.standard_error, "reference does not build");
  CHECK_SAYS(result.standard_error, "No rule to make target 'lesson'");
}

TEST_CASE("courses: a kit has the course's files and no hidden data") {
  for (const auto& [name, solution, secret] :
       {std::tuple{"old-makefile", "solution.cu", "7001"}, {"course-library", "good.cu", "-18 9 -10"}}) {
    const CourseCopy course(name);
    const TempFolder output;
    const fs::path kit = output.path() / "kit";
    const ProcessResult made = run_warpgrade({"kit", course.path(), "-o", kit});
    REQUIRE_MESSAGE(made.code == 0, made.standard_error);
    for (const auto& entry : fs::recursive_directory_iterator(kit)) {
      if (!entry.is_regular_file() || entry.path().filename() == "kit.json") continue;
      const std::string content = read_file(entry);
      CHECK_MESSAGE(!contains(content, secret), entry.path());
      CHECK_MESSAGE(!contains(content, "what the hidden case holds"), entry.path());
    }
    const Result result = check_source(kit, course.text(solution));
    CHECK_MESSAGE(!result.has_lost_points(), describe(result.findings));
    CHECK(result.score > 0);
  }
}

SLOW_TEST_CASE("courses: a fault in the course's kernel points to the student's launch") {
  const Course course;
  const std::size_t split = Course::solution.find("void scale");
  course.write("assignments/scale/given/multiply.cu",
               Course::solution.substr(0, split) + "int main() { return 1; }\n");
  const std::string solution =
      "__global__ void multiply(const float*, float*, float, int);\n" + Course::solution.substr(split);
  course.write("reference/scale.cu", solution);
  course.set_spec(Course::spec + "support: [given]\n");
  const Result result = course.check(edited(solution, "factor, n);", "factor, n + 1);"));
  const Finding overrun = finding_of(result.findings, FindingKind::out_of_bounds);
  CHECK(overrun.file == "answer.cu");
  CHECK(overrun.line == 3);
  CHECK(std::ranges::count(overrun.related, "multiply.cu", &Place::file) > 0);
}

SLOW_TEST_CASE("gpu: a course's driver and library grade on a card") {
  NEEDS_GPU();
  for (const char* name : {"course-driver", "course-library"}) {
    const CourseCopy course(name);
    CHECK(criterion(course.check(course.text("good.cu"), "gpu"), "correct").status == Verdict::passed);
  }
  const CourseCopy library("course-library");
  CHECK(criterion(library.check(library.text("bad.cu"), "gpu"), "correct").points == 0);
  const CourseCopy old("old-makefile");
  CHECK(criterion(old.check(old.text("solution.cu"), "gpu"), "correct").status == Verdict::passed);
}

SLOW_TEST_CASE("gpu: a whole program is timed by its kernels and copies") {
  NEEDS_GPU();
  const CourseCopy course("course-driver");
  course.edit_spec("on_device:", "  large: {n: 2^24, timed: true}\non_device:");
  course.edit_spec("examples:", "  speed: {points: 10, time_vs_reference: {full: 1.5, zero: 3}}\nexamples:");
  const std::string good = course.text("good.cu");
  const auto time_of = [&](const std::string& source) {
    const Result result = course.check(source, "gpu");
    REQUIRE_MESSAGE(result.times.size() == 1, criterion(result, "speed").reason, describe(result.findings));
    fmt::print("{}: {:.3f} ms, reference {:.3f} ms\n", result.provenance.gpu, result.times[0].ms,
               result.times[0].reference_ms);
    return criterion(result, "speed").points;
  };
  CHECK(time_of(good) == 10);
  // Neither a wait on the host nor the time that it prints counts, and work that it hides from its timer
  // does.
  CHECK(time_of("#include <unistd.h>\n" +
                edited(good, "cudaFree(card_marks);",
                       "cudaFree(card_marks); usleep(300000); cudaDeviceReset();")) == 10);
  CHECK(time_of(edited(good, "{ cudaFree(on_card); }",
                       "{ for (int k = 0; k < 5000; ++k) mark_starts<<<1 << 16, 128>>>(on_card, 1 << 23, "
                       "on_card + (1 << 23)); }")) == 0);
}

}  // namespace
}  // namespace warpgrade::testing
