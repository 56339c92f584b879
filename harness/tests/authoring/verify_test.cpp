#include "authoring/advice.hpp"
#include "judge/cases/layout.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

const std::string empty_starter = "void scale(const float*, float*, float, int) {}\n";

std::string joined(const Warnings& warnings) {
  return fmt::format("{}", fmt::join(warnings, "\n"));
}

Task task_with(const std::string& from, const std::string& to) {
  const Course course;
  course.set_spec(edited(Course::spec, from, to));
  return course.task();
}

SLOW_TEST_CASE("verify: each check can fail and says why") {
  const Course course;
  course.write("assignments/scale/starter.cu", empty_starter);
  course.write("assignments/scale/scale.cu", edited(Course::solution, "if (i < n) ", ""));
  const auto verify = [&](const std::string& spec, const std::string& example, int status) {
    course.set_spec(spec + "examples:\n  " + example + "\n");
    const ProcessResult process = course.run({"verify", "--backend", "sim"});
    CHECK_MESSAGE(process.code == status, process.standard_output, process.standard_error);
    return process.standard_output;
  };
  const std::string right = "scale.cu: {expect: out-of-bounds, line: 3, lost: 20}";
  CHECK_SAYS(verify(Course::spec, right, 0), "scale is verified");
  CHECK_SAYS(verify(Course::spec, "scale.cu: {expect: ok}", 1), "it is declared ok");
  CHECK_SAYS(verify(Course::spec, edited(right, "line: 3", "line: 7"), 1),
             "declared out-of-bounds on line 7");
  CHECK_SAYS(verify(Course::spec, edited(right, "20", "5"), 1), "it loses 20 points");
  CHECK_SAYS(verify(Course::spec, "gone.cu: {expect: ok}", 1), "cannot read");
  CHECK_SAYS(verify(edited(Course::spec, "needs: even, clean", "clean"), right, 1), "it must earn nothing");
  CHECK_SAYS(verify(edited(Course::spec, "<= reference.global_load_bytes", "<= n"), right, 1),
             "it must lose no points");
  course.write("reference/scale.cu", read_file(course.path() / "assignments/scale/scale.cu"));
  CHECK_SAYS(verify(Course::spec, right, 1), "scale.cu:3: error");
}

SLOW_TEST_CASE("verify: the sequential version must build and agree with the reference") {
  const Course course;
  const auto verify = [&](const std::string& body, int status) {
    course.write(
        "assignments/scale/cpu.cpp",
        "#include <stdlib.h>\nvoid scale(const float* in, float* out, float factor, int n) {\n" + body + "}");
    const ProcessResult process = course.run({"verify", "--backend", "sim"});
    CHECK_MESSAGE(process.code == status, process.standard_output, process.standard_error);
    return process.standard_output + process.standard_error;
  };
  const std::string loop = "for (int i = 0; i < n; ++i) out[i] = in[i] * factor;";
  course.set_spec(edited(Course::spec, "2^24", "2^18") + "sequential: cpu.cpp\n");
  const std::map<std::string, std::string> faults = {
      {edited(loop, "i = 0", "i = 1"), "is wrong on case 'even'"},
      {edited(loop, "factor", "faktor"), "cpu.cpp:3: "},
      {"if (n > 2000) abort();" + loop, "fails on case 'large': the program was killed by signal 6"},
      {loop + "exit(0);", "before the function had returned"}};
  for (const auto& [body, complaint] : faults) {
    const std::string said = verify(body, 1);
    CHECK_MESSAGE(said.find(complaint) != std::string::npos, said);
  }
  const std::string said = verify(loop, 0);
  CHECK_SAYS(said, "it agrees with the reference on the simulated cases; 'large' takes");
  CHECK_FALSE(contains(said, "takes 0.00 ms"));
  course.set_spec(Course::spec + "sequential: ../../reference/scale.cu\n");
  CHECK_SAYS(error_of([&] { course.task(); }), "plain C++");
}

TEST_CASE("verify: a tolerance that lets a wrong result pass is named") {
  const auto advice = [](const std::string& tolerance) {
    const Task task = task_with("output: true", "output: true, " + tolerance);
    const Case& ragged = *find_case(task, "ragged");
    std::string answer(lay_out(task, ragged).answer_bytes(), '\0');
    std::vector<float> values(100);
    for (std::size_t index = 0; index < values.size(); ++index) values[index] = 100.0F + index % 2 * 8;
    std::copy_n(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float), answer.begin());
    return joined(advise_on_tolerances(task, ragged, answer));
  };
  CHECK_SAYS(advice("tolerance: 2 * n"), "of 'out' lets a wrong result pass: all zeros");
  CHECK_SAYS(advice("tolerance: 9"), "one place off");
  CHECK_SAYS(advice("relative_tolerance: 0.06"), "5% off");
  CHECK(advice("relative_tolerance: 1e-5").empty());

  Task program = load_task(repository("assignments/vector-add"));
  CHECK(advise_on_tolerances(program, program.cases[0], "sums: 1.5 70 -3\n").empty());
  program.result_tolerance.absolute = Formula("100", {});
  CHECK_SAYS(joined(advise_on_tolerances(program, program.cases[0], "sums: 1.5 70 -3\n")), "all zeros");
}

TEST_CASE("verify: a threshold close to the reference is named unless it is meant") {
  Evidence evidence;
  evidence.simulated["even"].profile.totals[Counter::global_load_bytes] = 4096;
  const auto advice = [&](const std::string& rule) {
    return joined(
        advise_on_thresholds(task_with("global_load_bytes <= reference.global_load_bytes", rule), evidence));
  };
  CHECK_SAYS(advice("global_load_bytes <= 4.2 * n"), "only 5% to spare");
  CHECK_SAYS(advice("n > 1 && (global_load_bytes >= 4 * n)"), "only 0% to spare");
  CHECK_SAYS(advice("n < 1 || global_load_bytes < 4100"), "to spare");
  for (const char* fine :
       {"global_load_bytes <= 8 * n", "global_load_bytes <= 4 * n || n > 1", "barriers <= 0",
        "global_load_bytes == 4 * n", "global_load_bytes <= 4 * n, tight: true"})
    CHECK_MESSAGE(advice(fine).empty(), fine);
  CHECK_SAYS(joined(advise_on_spec(task_with("full: 4", "full: 1.1"))), "speed: full points need 1.1 times");
  evidence.on_gpu["large"].timing = {.reference_milliseconds = 0.04};
  CHECK(advice("n > 1").empty());
  evidence.on_gpu["large"].timing = {.reference_milliseconds = 0.02};
  CHECK_SAYS(advice("n > 1"), "speed: full points leave only 0.060 ms");
}

TEST_CASE("verify: inputs that never change are named where that helps to cheat") {
  CHECK_FALSE(contains(joined(advise_on_spec(Course().task())), "no random input"));
  const std::string advice = joined(advise_on_spec(task_with("nonzero(-9, 9)", "index")));
  CHECK_SAYS(advice, "on_device: case 'even' has no random input");
  CHECK_SAYS(advice, "the timed case 'large' has no random input");
}

TEST_CASE("verify: a budget without room for a naive solution is named") {
  const Task task = Course().task();
  Counters counters;
  counters[Counter::instructions] = 9e4;
  CHECK(advise_on_budget(task, task.cases[0], counters).empty());
  counters[Counter::instructions] = 6e5;
  CHECK_SAYS(joined(advise_on_budget(task, task.cases[0], counters)), "raise limits.instructions");
  Evidence evidence;
  evidence.simulated["even"] = {.outcome = Outcome::wrong, .profile = {counters}};
  CHECK(advise_on_example(task, "slow.cu", evidence).empty());
  evidence.simulated["even"].outcome = Outcome::right;
  CHECK_SAYS(joined(advise_on_example(task, "slow.cu", evidence)), "slow.cu is right on case 'even'");
}

}  // namespace
}  // namespace warpgrade::testing
