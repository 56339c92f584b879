#include "task/data_file.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

std::string problems_of(const std::string& spec) {
  const Course course;
  course.set_spec(spec);
  return error_of([&] { course.task(); });
}

TEST_CASE("spec: every problem is reported at once with its line and the nearest name") {
  std::string spec = edited(Course::spec, "scale.cu", "scael.cu");
  spec =
      edited(edited(spec, "output: true", "output: true, tolerence: 1"), "{size: n, fill", "{size: m, fill");
  spec = edited(edited(spec, "needs: even, clean", "needs: evne, clean"),
                "global_load_bytes <=", "global_laod_bytes <=");
  const std::string problems = problems_of(spec);
  CHECK_SAYS(problems, "5 problems");
  CHECK_SAYS(problems, "task.yaml:2: reference: the file ");
  CHECK_SAYS(problems, "did you mean 'scale.cu'?");
  CHECK_SAYS(problems, "task.yaml:5: size: the formula 'm' uses the unknown name 'm'; did you mean 'n'?");
  CHECK_SAYS(problems, "task.yaml:6: unknown key 'tolerence' in out; did you mean 'tolerance'?");
  CHECK_SAYS(problems,
             "task.yaml:15: needs: 'evne' is no case and no earlier criterion that the grader marks; did you "
             "mean 'even'?");
  CHECK_SAYS(problems, "did you mean 'global_load_bytes'?");
}

TEST_CASE("spec: a very long value or key is cut short wherever it is quoted") {
  std::string word;
  while (word.size() < 900) word += "x\u00e9";
  const std::string more = word + word + word + word + word + word;
  for (const auto& [line, reason] : {std::pair{"legacy: " + more, "is not true or false"},
                                     {"on_device: " + more, "on_device"},
                                     {word + ": 1", "unknown key"},
                                     {"submit: [/" + more + "]", "must be a plain path"},
                                     {"support: [" + more + "]", "support"},
                                     {"forbid: [" + more + "}", "not valid YAML"}}) {
    const std::string problems = problems_of(edited(Course::spec, "on_device: ", "# ") + line + "\n");
    CHECK_SAYS(problems, reason);
    CHECK_MESSAGE(problems.size() < 700, problems);
    CHECK_FALSE(contains(problems, "\\x"));
  }
}

SLOW_TEST_CASE("spec: each kind of mistake is named") {
  const std::vector<std::array<std::string, 3>> mistakes = {
      {"n: 100,", "n: 100.5,", "cannot hold 100.5"},
      {"n: 100, ", "", "ragged lacks 'n'"},
      {"  ragged:", "  even:", "'even' is given twice"},
      {"{size: n, output", "{size: n / 3, output", "would have 341.3"},
      {"\"nonzero(-9, 9)\"", "nonzero(-9, 9)", "put quotes around"},
      {"nonzero(-9, 9)", "nonzero(9, -9)", "is empty"},
      {"nonzero", "nonzer", "did you mean 'nonzero'"},
      {"bytes <= ", "bytes = ", "'=' does not compare"},
      {"bytes <= ", "bytes <= * ", "bad formula"},
      {"points: 60", "points: \"0,5\"", "decimals are written with a point"},
      {"points: 60", "points: -1", "not between"},
      {"output: true", "output: maybe", "not true or false"},
      {", output: true", "", "nothing is judged"},
      {"float factor", "flaot factor", "did you mean 'float'"},
      {"nonzero(-9, 9)", "pattern(i % 7)", "written mod(a, b)"},
      {"nonzero(-9, 9)", "pattern(1 / (n - 1 - i))", "for i = 1023"},
      {"nonzero(-9, 9)", "file(absent.txt)", "absent.txt"},
      {"on_device:", "examples: {a.cu: {expect: shared-raec}}\non_device:", "did you mean 'shared-race'"},
      {"n: 100,", "n: 100, withheld: true,", "unknown key 'withheld'"},
      {"clean: all", "clean: large", "is timed"},
      {"full: 4", "full: 9", "'zero' must be greater"},
      {"correct: all", "hint: x", "needs exactly one of"},
      {"  in:", "\tin:", "not tabs"},
      {"cases:", "cases: [", "not valid YAML"},
      {"reference: ", "reference:\u00a0", "no-break space"},
  };
  for (const auto& mistake : mistakes)
    CHECK_SAYS(problems_of(edited(Course::spec, mistake[0], mistake[1])), mistake[2]);
  CHECK_SAYS(problems_of("program: {arguments: a b}"), "must be a list");
  CHECK_SAYS(problems_of(""), "the file is empty");
  CHECK_SAYS(problems_of("- 1\n"), "must hold keys and values");
}

TEST_CASE("spec: the evidence hash follows cases but not points or line endings") {
  const Course course;
  const auto hash_of = [&](const std::string& spec) {
    course.set_spec(spec);
    return evidence_hash(course.task());
  };
  const std::string original = hash_of(Course::spec);
  CHECK(hash_of("\xEF\xBB\xBF" + replace_all(Course::spec, "\n", "\r\n")) == original);
  CHECK(hash_of(edited(Course::spec, "points: 60", "points: 50")) == original);
  CHECK(hash_of(edited(Course::spec, "n: 100,", "n: 101,")) != original);
  CHECK(hash_of(Course::spec + "seed: 2\n") != original);
}

TEST_CASE("fill: a seed gives the same values everywhere and nonzero skips only zero") {
  std::vector<std::int32_t> values(1000);
  generate(parse_fill("nonzero(-2, 2)", Scalar::i32), Scalar::i32, 5489,
           std::as_writable_bytes(std::span(values)));
  CHECK(std::set(values.begin(), values.end()) == std::set{-2, -1, 1, 2});
  double first = 0;
  generate(parse_fill("uniform(0, 1)", Scalar::f64), Scalar::f64, 5489,
           std::as_writable_bytes(std::span(&first, 1)));
  // The first output of the 64-bit Mersenne Twister for its default seed.
  CHECK(first == static_cast<double>(14514284786278117030ULL >> 11) * 0x1p-53);
}

TEST_CASE("spec: a rule that is nested too deep gets a short error") {
  const std::string deep = std::string(100'000, '(') + "1" + std::string(100'000, ')');
  const std::string problems =
      problems_of(edited(Course::spec, "global_load_bytes <= reference.global_load_bytes", deep));
  CHECK_SAYS(problems, "bad formula");
  CHECK(problems.size() < 1000);
}

TEST_CASE("data file: numbers are read as people write them and doubt is an error") {
  const TempFolder folder;
  const auto read = [&](const std::string& name, const std::string& content) {
    write_file(folder.path() / name, content);
    return read_data_file(folder.path() / name, Scalar::u8);
  };
  for (const char* text : {"1 2\n3 4",
                           "\xEF\xBB\xBF"
                           "1,2\r\n3,4\r\n",
                           "# a note\n\"1\";+2.0\n\n3e0\t4"})
    CHECK(read("values.txt", text) == "\1\2\3\4");
  CHECK(read("values.bin", "1 2") == "1 2");
  CHECK_SAYS(error_of([&] { read("values.txt", "1\n256"); }),
             "values.txt:2: the buffer's type cannot hold 256");
  CHECK_SAYS(error_of([&] { read("values.csv", "1,5;2,5"); }), "decimals are written with a point");
  CHECK_SAYS(error_of([&] { read("values.csv", "x,y"); }), "'x' is not a number");
  write_file(folder.path() / "reals.csv", "1,NaN");
  CHECK_SAYS(error_of([&] { read_data_file(folder.path() / "reals.csv", Scalar::f32); }),
             "'NaN' is not finite");
  CHECK_SAYS(error_of([&] {
               check_fill(parse_fill("file(values.bin)", Scalar::u8, {}, folder.path()), Scalar::u8, 4);
             }),
             "holds 3 values, and 4 are needed");
}

TEST_CASE("signature: const and restrict do not matter but types do") {
  const Signature entry = parse_signature("float f(const float* __restrict__ a, unsigned int n);");
  CHECK(is_callable_as(entry, "f(float*, unsigned int)"));
  CHECK(is_callable_as(entry, "f"));
  CHECK(is_callable_as(parse_signature("void g(long unsigned int n, short int a[], signed char c, bool b)"),
                       "g(unsigned long, short*, signed char, bool)"));
  CHECK_FALSE(is_callable_as(entry, "f(float const*, int)"));
  CHECK_FALSE(is_callable_as(entry, "f(double const*, unsigned int)"));
  CHECK_FALSE(is_callable_as(entry, "inner::f(float const*, unsigned int)"));
}

}  // namespace
}  // namespace warpgrade::testing
