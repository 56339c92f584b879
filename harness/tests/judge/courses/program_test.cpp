// A whole program's spec, answers and times, without building anything.
#include <rapidcheck.h>

#include "judge/program_shape/input.hpp"
#include "judge/program_shape/program_answer.hpp"
#include "judge/program_shape/program_timing.hpp"
#include "protocol/gpu_activity.hpp"
#include "system/untrusted_files.hpp"
#include "task/load_parts.hpp"
#include "task/shape.hpp"
#include "tests/judge/courses/course_copy.hpp"

namespace warpgrade::testing {
namespace {

Task program_task(const std::string& keys, const Sources& files = {}) {
  const TempFolder folder;
  write_file(folder.path() / "solution.cu", "int main() {}\n");
  for (const auto& [name, content] : files) write_file(folder.path() / name, content);
  write_file(folder.path() / "task.yaml",
             "title: T\nreference: solution.cu\nrubric: {c: {points: 1, correct: all}}\n" + keys +
                 (contains(keys, "cases:") ? "\n" : "\ncases: {a: {}}\n"));
  return load_task(folder.path());
}

const ProgramShape& shape_of(const Task& task) {
  return std::get<ProgramShape>(task.shape->form);
}

Comparison compare_runs(const Task& task, const ProgramAnswer& expected, const ProgramAnswer& actual) {
  const auto encoded = [&](const ProgramAnswer& answer) {
    return encode_answer(shape_of(task),
                         {printed_answer(shape_of(task), {.standard_output = answer.printed}), answer.files});
  };
  return compare_answers(task, task.cases[0], encoded(expected), encoded(actual));
}

TEST_CASE("programs: support takes folders' contents and never what is for staff") {
  const Sources files = {{"kit/a.cpp", "#include <seq/b.h>"},
                         {"kit/a_test.cpp", ""},
                         {"kit/.git/x", ""},
                         {"kit/app", "\177ELF"},
                         {"seq/b.h", ""},
                         {"secret/in.txt", ""}};
  CHECK(keys_of(program_task("support: [kit, seq, '!*_test.cpp']\nprogram: {}", files).support) ==
        Words{"a.cpp", "seq/b.h"});
  CHECK(keys_of(program_task("support: [.]\nprogram: {}\ncases: {a: {data: secret}}", files).support) ==
        Words{"kit/a.cpp", "kit/a_test.cpp", "seq/b.h"});
  CHECK_SAYS(error_of([] {
               program_task("support: [one, two]\nprogram: {}", {{"one/a.h", "1"}, {"two/a.h", "2"}});
             }),
             "two different files named a.h");
  CHECK_SAYS(error_of([] {
               program_task("support: [driver.cp]\nprogram: {}", {{"driver.cpp", ""}});
             }),
             "did you mean 'driver.cpp'");
}

TEST_CASE("programs: a build may be a list of commands that name a folder of support") {
  const Task task =
      program_task("support: [lib]\nprogram: {build: [make -C lib/, nvcc a.cu], command: ./a.out -v}",
                   {{"lib/Makefile", ""}});
  CHECK(shape_of(task).build == "make -C lib/ && nvcc a.cu");
  CHECK(task.support.contains("lib/Makefile"));
  CHECK(expand_input(task, task.cases[0]).arguments == Words{"-v"});
}

TEST_CASE("programs: a case gets its own data and no hidden case's") {
  const CourseCopy course("old-makefile");
  const Task task = load_task(course.path());
  CHECK(task.submit == Words{"src/double.cu"});
  CHECK(!task.support.contains("src/double.cu"));
  const ProgramFolder open(shape_of(task), task, task.cases[0]);
  CHECK(fs::exists(open.path() / "data/0/in.txt"));
  CHECK(!fs::exists(open.path() / "data/1"));
  const ProgramFolder hidden(shape_of(task), task, task.cases[1]);
  CHECK(fs::exists(hidden.path() / "data/1/in.txt"));
  CHECK(fs::exists(hidden.path() / "data/1/notes.txt"));

  course.write("skeleton/data/1/in.txt", "1\n");
  CHECK(evidence_hash(load_task(course.path())) != evidence_hash(task));
}

TEST_CASE("programs: file() reads a file as it is") {
  const Task task = program_task(
      "program: {sizes: [n], stdin: file(d.txt), files: {in.txt: file(d.txt), sets/1: file(set)}, "
      "arguments: ['--mask=masks/{n}.txt']}\ncases: {a: {n: 3}}",
      {{"d.txt", "{n} {other}"}, {"set/x", "x"}, {"masks/3.txt", "m"}, {"masks/4.txt", ""}});
  const ProgramInput input = expand_input(task, task.cases[0]);
  CHECK(input.standard_input == "{n} {other}");
  CHECK(input.files == Sources{{"in.txt", "{n} {other}"}, {"masks/3.txt", "m"}, {"sets/1/x", "x"}});
}

TEST_CASE("programs: a mistake in the spec names its cause") {
  for (const auto& [keys, cause] : std::vector<std::pair<std::string, std::string>>{
           {"program: {ignore: ['(']}", "is not a regular expression"},
           {"program: {ignore: [{line: 0}]}", "lines count from 1"},
           {"program: {outputs: [../out.txt]}", "must be a plain file name"},
           {"program: {build: make, command: ./a > out}", "not run by a shell"},
           {"program: {files: {a: file(gone.txt)}}", "gone.txt"},
           {"program: {}\ncases: {a: {data: gone}}", "there is no folder"},
           {"program: {expect: PASS}\nchecker: solution.cu", "either 'expect' or a 'checker'"}}) {
    const std::string& spec = keys;
    CHECK_SAYS(error_of([&] { program_task(spec); }), cause);
  }
}

TEST_CASE("programs: output is compared without the ignored lines") {
  const Task task = program_task("program: {ignore: ['^Elapsed', {line: -1}]}");
  CHECK(compare_runs(task, {"Elapsed 1\r\n7\n0.5\n"}, {"7\nElapsed 2\n0.9"}).differing == 0);
  CHECK(compare_runs(task, {"7\n0.5\n"}, {"8\n0.5\n"}).differing == 1);

  const Task forgetful = program_task("program: {}");
  CHECK(compare_runs(forgetful, {"7\ntook 0 ms\n"}, {"7\ntook 3 ms\n"}).findings.at(0).kind ==
        FindingKind::grader_fault);
  CHECK(compare_runs(forgetful, {"7\ntook 0 ms\n"}, {"8\ntook 3 ms\n"}).findings.at(0).kind ==
        FindingKind::wrong_answer);
  CHECK(compare_runs(forgetful, {"7\n"}, {"7\ntook 3 ms\n"}).findings.at(0).kind ==
        FindingKind::wrong_answer);
}

TEST_CASE("programs: output files are compared and a binary one byte by byte") {
  const Task task = program_task("program: {outputs: [out], tolerance: 0.1}");
  const auto message = [&](const std::string& expected, const Sources& files) {
    const Comparison comparison = compare_runs(task, {"", {{"out", expected}}}, {"", files});
    return comparison.findings.empty() ? "" : comparison.findings[0].message;
  };
  CHECK(message("1 2", {{"out", "1.05\n2"}}).empty());
  CHECK_SAYS(message("1 2", {{"out", "1 3"}}), "number 2 of out is '3'");
  CHECK_SAYS(message("1 2", {}), "has not written out");
  CHECK_SAYS(message("P5 1 2\n\1\2", {{"out", "P5 1 2\n\1\3"}}), "byte 9 of out is 0x03, expected 0x02");

  // A link in the file's place could lead to the answer.
  const TempFolder elsewhere;
  write_file(elsewhere.path() / "answer", "1 2");
  const ProgramFolder folder(shape_of(task), task, task.cases[0]);
  fs::create_symlink(elsewhere.path() / "answer", folder.path() / "out");
  Execution execution;
  folder.take_answer(execution);
  CHECK(decode_answer(shape_of(task), execution.answer.value()).files.empty());
}

TEST_CASE("programs: an expected line must come as often as for the reference") {
  const Task task = program_task("program: {expect: '^ *passed'}");
  CHECK(compare_runs(task, {"3 ms\n passed\n passed\n"}, {" passed\n9 ms\n passed"}).differing == 0);
  CHECK_SAYS(
      compare_runs(task, {" passed\n passed\n"}, {" FAIL VALUE\n passed\nbye\n"}).findings.at(0).message,
      "1 line matching '^ *passed', expected 2; it says 'FAIL VALUE'");
  CHECK(compare_runs(task, {"passed\n"}, {std::string(4 << 20, ' ')}).differing == 1);
  CHECK_SAYS(error_of([&] { require_complete_answer(shape_of(task), task, task.cases[0], "ok\n"); }),
             "prints no line that matches");
}

TEST_CASE("programs: any answer survives packing and equals itself") {
  const Task task = program_task("program: {outputs: [out], compare: bytes}");
  CHECK(rc::check([&](const std::string& printed, const std::string& file, const std::string& noise) {
    const std::string answer = encode_answer(shape_of(task), {printed, {{"out", file}}});
    RC_ASSERT(decode_answer(shape_of(task), answer).printed == printed);
    RC_ASSERT(compare_answers(task, task.cases[0], answer, answer).differing == 0U);
    RC_ASSERT(compare_answers(task, task.cases[0], answer, noise).differing > 0U);
    RC_ASSERT(!unpack_files(answer.substr(0, answer.size() - 1)));
  }));
}

TEST_CASE("programs: work that overlaps on the device counts once") {
  CHECK(rc::check([](const std::vector<std::pair<std::uint8_t, std::uint8_t>>& pairs) {
    std::set<unsigned> busy;
    for (const auto& [start, end] : pairs) {
      for (unsigned moment = start; moment < end; ++moment) busy.insert(moment);
    }
    RC_ASSERT(gpu::busy_time({pairs.begin(), pairs.end()}) == busy.size());
  }));
}

TEST_CASE("programs: a time counts only if it is plausible and the reference's repeats") {
  const std::vector<ProgramTimes> reference = {{0.011, 1, 1}, {0.010, 1, 1}, {0.030, 1, 1}};
  const auto status = [&](const ProgramTimes& run) {
    return judge_program_timing({run, run, run}, reference, {.least_seconds = 0.001}).status;
  };
  const Timing timing = judge_program_timing({{0.03, 9, 1}, {0.02, 9, 1}, {0.04, 9, 1}}, reference, {});
  CHECK(timing.status == TimingStatus::steady);
  CHECK(timing.milliseconds / timing.reference_milliseconds == doctest::Approx(2));
  CHECK(status({0.002, 1, 1}) == TimingStatus::steady);
  CHECK(status({0.002, 1, 0}) == TimingStatus::implausible);
  CHECK(status({0.002, 4, 1}) == TimingStatus::implausible);
  CHECK(status({0.0001, 1, 1}) == TimingStatus::implausible);
  CHECK(status({2, 1, 1}) == TimingStatus::implausible);
  const std::vector<ProgramTimes> scattered = {{0.01, 1, 1}, {0.02, 1, 1}, {0.03, 1, 1}};
  CHECK(judge_program_timing(reference, scattered, {}).status == TimingStatus::noisy);
  CHECK(needs_another_run(reference, scattered, {}));
  CHECK(!needs_another_run(reference, reference, {}));
}

}  // namespace
}  // namespace warpgrade::testing
