// Kernels alone, real types and partial outputs, from the spec to the mark.
#include "judge/cases/layout.hpp"
#include "judge/cases/sequential.hpp"
#include "task/shape.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

fs::path shape_task(const std::string& name) {
  return repository("harness/tests/judge/shapes/tasks") / name;
}

Result check_shape(const std::string& task, const std::string& file, const std::string& backend = "sim") {
  const ProcessResult process =
      run_warpgrade({"check", shape_task(task), shape_task(task) / file, "--json", "--backend", backend});
  REQUIRE_MESSAGE(!process.standard_output.empty(), process.standard_error);
  return decode_result(process.standard_output);
}

void check_full_marks(const Result& result) {
  CHECK_MESSAGE(result.findings.empty(), describe(result.findings));
  CHECK(result.score == 100);
}

Result check_edit(const std::string& task, const std::string& from, const std::string& to) {
  return check_source(shape_task(task), edited(read_file(shape_task(task) / "good.cu"), from, to));
}

// A copy of the task in a course, with an edit to its spec.
fs::path copy_shape_task(const Course& course, const std::string& name, const std::string& from = "title",
                         const std::string& to = "title") {
  fs::path folder = course.path() / "assignments" / name;
  fs::copy(shape_task(name), folder, fs::copy_options::recursive);
  write_file(folder / "task.yaml", edited(read_file(folder / "task.yaml"), from, to));
  return folder;
}

SLOW_TEST_CASE("shapes: a kernel alone is launched by the grader and its main is ignored") {
  check_full_marks(check_shape("kernel-in-own-main", "good.cu"));
  const Result bad = check_shape("kernel-in-own-main", "bad.cu");
  CHECK(bad.score == 0);
  CHECK(kinds_in(bad.findings) == std::set<std::string>{"error wrong-answer"});
  CHECK_SAYS(describe(bad.findings), "after[0] is ");
  CHECK(points_at(bad.findings.at(0), 14));
}

SLOW_TEST_CASE("shapes: a static kernel counts and a host function in its place does not") {
  check_full_marks(check_edit("kernel-in-own-main", "__global__ void flip", "static __global__ void flip"));
  const Result host =
      check_source(shape_task("kernel-in-own-main"), "void flip_stretches(const int*, int*, int) {}");
  CHECK(kinds_in(host.findings) == std::set<std::string>{"error missing-entry"});
  CHECK_SAYS(host.findings.at(0).message, "there is no kernel '__global__ void flip_stretches(");
}

SLOW_TEST_CASE("shapes: a kernel template gets its dynamic shared memory and its sequential version agrees") {
  const Course course;
  course.write("reference/scale.cu", R"(
    template <typename T> __global__ void scale(const T* in, T* out, T factor) {
      extern __shared__ float tile[];
      tile[threadIdx.x] = in[threadIdx.x];
      out[threadIdx.x] = tile[threadIdx.x] * factor;
    })");
  course.write("reference/scale.cpp", R"(
    template <typename T> void scale(const T* in, T* out, T factor) {
      for (int i = 0; i < 96; ++i) out[i] = in[i] * factor;
    })");
  course.set_spec(R"(
    title: Scale
    reference: ../../reference/scale.cu
    sequential: ../../reference/scale.cpp
    entry: __global__ void scale<float>(const float* in, float* out, float factor)
    sizes: [n]
    launch: {grid: 1, block: n, shared: 4 * n}
    buffers: {in: {size: n, fill: index}, out: {size: n, output: true}}
    cases: {one: {n: 96, factor: 3}}
    rubric: {correct: {points: 100, correct: all}})");
  const Task task = course.task();
  Assessor assessor(task, machine(), BackendChoice::simulator);
  const auto& expected = assessor.expected_for(task.cases[0]);
  CHECK(Field{Scalar::f32}.read(&expected.answer.value()[95 * sizeof(float)]) == 285);
  CHECK(expected.counters[Counter::dynamic_shared_bytes] == 384);
  CHECK(sequential_milliseconds(task, task.cases[0], machine().confinement, machine().toolkit,
                                *expected.answer) > 0);
}

SLOW_TEST_CASE("shapes: an entry with a struct and an enum and a reference has its race placed") {
  check_full_marks(check_shape("typed-entry", "good.cu"));
  const Result bad = check_shape("typed-entry", "bad.cu");
  CHECK(bad.has_lost_points());
  CHECK_MESSAGE(std::ranges::any_of(bad.findings,
                                    [](const Finding& finding) {
                                      return finding.kind == FindingKind::global_race &&
                                             points_at(finding, 11);
                                    }),
                describe(bad.findings));
}

SLOW_TEST_CASE("shapes: only the defined part of an output is compared") {
  check_full_marks(check_shape("partial-output", "good.cu"));
  check_full_marks(check_shape("partial-output", "good-zeroed-tail.cu"));
  const Result bad = check_shape("partial-output", "bad.cu");
  CHECK(bad.score == 0);
  CHECK_SAYS(describe(bad.findings), "the return value is ");
  const auto element = std::ranges::find(bad.findings, "kept", &Finding::buffer);
  REQUIRE_MESSAGE(element != bad.findings.end(), describe(bad.findings));
  CHECK(element->line == 6);
}

SLOW_TEST_CASE("shapes: a weak definition is the entry") {
  CHECK(Course().check(edited(Course::solution, "void scale", "__attribute__((weak)) void scale")).score ==
        90);
}

SLOW_TEST_CASE("shapes: a member function is called on a new object") {
  const Course course;
  course.set_spec(edited(Course::spec, "void scale(", "void lab::Scaler::scale("));
  const std::string in_class = edited(edited(Course::solution, "void scale(",
                                             "namespace lab { struct Scaler { int block = 64; void scale("),
                                      "int n) {\n  multiply<<<(n + 63) / 64, 64>>>",
                                      "int n) const {\n  multiply<<<(n + 63) / 64, block>>>") +
                               "}; }";
  course.write("reference/scale.cu", in_class);
  CHECK(course.check(in_class).score == 90);
  CHECK_SAYS(describe(course.check(edited(in_class, "int block", "Scaler(int) {} int block")).findings),
             "has no default constructor");
}

SLOW_TEST_CASE("shapes: a typed answer from the host is not on the device") {
  const Result result = check_source(shape_task("typed-entry"), R"(
    #include "tint.h"
    Extent take_channel(const uchar4* picture, unsigned char* plane, int pixels, Channel which, int& total) {
      static unsigned char bytes[2000][4], levels[2000];
      cudaMemcpy(bytes, picture, 4 * pixels, cudaMemcpyDeviceToHost);
      Extent extent = {255, 0};
      total = 0;
      for (int i = 0; i < pixels; ++i) {
        const int level = levels[i] = bytes[i][which];
        total += level;
        extent = {min(extent.darkest, level), max(extent.brightest, level)};
      }
      cudaMemcpy(plane, levels, pixels, cudaMemcpyHostToDevice);
      return extent;
    })");
  CHECK(kinds_in(result.findings) == std::set<std::string>{"error not-on-device"});
  CHECK(result.score == 0);
}

SLOW_TEST_CASE("shapes: every kind of type reaches the entry and comes back") {
  const Task task = load_task(shape_task("every-type"));
  const Case& listed = task.cases[0];
  Assessor assessor(task, machine(), BackendChoice::simulator);
  const std::string answer = assessor.expected_for(listed).answer.value();
  const CaseLayout layout = lay_out(task, listed);
  std::vector<std::byte> data(layout.call.data_bytes);
  write_inputs(task, listed, layout, data);
  const auto value = [&](std::size_t output, const void* element, const std::string& path) {
    return std::ranges::find(layout.outputs.at(output).type.fields, path, &Field::path)->read(element);
  };
  const auto result = [&](std::size_t output, const std::string& path) {
    return value(output, &answer[layout.outputs.at(output).offset], path);
  };
  CHECK(result(0, ".vel.y") == value(0, data.data(), ".vel.y") - 16);
  CHECK(result(0, ".weights[1][0]") ==
        doctest::Approx(1.5 * value(0, data.data(), ".weights[1][0]")).epsilon(1e-3));
  CHECK(result(1, "") == value(0, data.data(), ".tag") + value(0, data.data(), ".alive"));
  CHECK(result(2, "") == 42);
  CHECK(result(3, ".sum") == 9.75);
  CHECK(result(3, ".count") == -40);
}

SLOW_TEST_CASE("shapes: a wrong answer names its field and padding is not compared") {
  const Task task = load_task(shape_task("every-type"));
  const Case& listed = task.cases[0];
  const CaseLayout layout = lay_out(task, listed);
  const std::string zeros(layout.answer_bytes(), '\0');
  const auto said_of = [&](std::size_t output, std::size_t index, const std::string& path, double value) {
    const Output& changed = layout.outputs.at(output);
    std::string actual = zeros;
    actual[1] = 'p';  // after Particle::tag
    std::ranges::find(changed.type.fields, path, &Field::path)
        ->write(&actual[changed.offset + index * changed.type.bytes], value);
    const Comparison comparison = compare_answers(task, listed, zeros, actual);
    return comparison.findings.empty() ? "" : comparison.findings.front().message;
  };
  CHECK_SAYS(said_of(0, 17, ".vel.y", 0.25), "p[17].vel.y is 0.25, expected 0; 1 of 20 elements differs");
  CHECK(said_of(0, 17, ".vel.x", 0.25).empty());
  CHECK_SAYS(said_of(0, 0, ".weights[1][1]", 1.5), "p[0].weights[1][1] is 1.5, expected 0");
  CHECK(said_of(1, 0, "", 7).empty());  // `where` leaves nothing when the count is 0
  CHECK(said_of(2, 0, "", 7) == "visits is 7, expected 0");
  CHECK(said_of(3, 0, ".count", 7) == "the return value's count is 7, expected 0");

  std::string two_wrong = zeros;
  const DataType& particle = layout.outputs.at(0).type;
  for (const std::size_t index : {2, 5})
    particle.fields.at(index).write(&two_wrong[index * particle.bytes], 1);
  CHECK_SAYS(describe(compare_answers(task, listed, zeros, two_wrong).findings),
             "2 of 20 elements differ, only in .pos.y .vel.y");
}

SLOW_TEST_CASE("shapes: kits of a kernel and of real types give the same marks") {
  const Course course;
  for (const std::string name : {"kernel-in-own-main", "typed-entry", "every-type"}) {
    copy_shape_task(course, name);
    const ProcessResult made = course.run({"kit", name});
    REQUIRE_MESSAGE(made.code == 0, made.standard_error);
    const ProcessResult checked =
        run_warpgrade({"check", course.path() / "kits" / name, shape_task(name) / "good.cu", "--json"});
    REQUIRE_MESSAGE(!checked.standard_output.empty(), checked.standard_error);
    const Result result = decode_result(checked.standard_output);
    CHECK_MESSAGE(result.findings.empty(), name, describe(result.findings));
    CHECK(result.score + result.pending == doctest::Approx(100));
    CHECK(result.score > 0);
  }
}

TEST_CASE("shapes: each new key changes the evidence hash") {
  const std::vector<std::array<std::string, 3>> edits = {
      {"kernel-in-own-main", "block: 256", "block: [128, 2]"},
      {"kernel-in-own-main", "grid: length / 256", "grid: 16"},
      {"kernel-in-own-main", "block: 256", "block: 256, shared: 4"},
      {"partial-output", "i < returned", "i <= returned"},
      {"typed-entry", "integers(5, 95)", "integers(5, 96)"},
      {"typed-entry", "total: -1", "total: 0"},
      {"every-type", "x: 0.5", "y: 0.5"},
      {"every-type", "[0.25, 8]", "[0.25, 9]"},
  };
  for (const auto& edit : edits) {
    const Course before;
    const Course after;
    CHECK_MESSAGE(evidence_hash(load_task(copy_shape_task(before, edit[0]))) !=
                      evidence_hash(load_task(copy_shape_task(after, edit[0], edit[1], edit[2]))),
                  edit[2]);
  }
}

TEST_CASE("shapes: each mistake in a launch or a field map is named") {
  const std::vector<std::array<std::string, 4>> mistakes = {
      {"kernel-in-own-main", "length: 256", "length: 300", "round it with ceil()"},
      {"kernel-in-own-main", "block: 256", "block: [64, 32]", "has 2048 threads, and CUDA allows 1024"},
      {"kernel-in-own-main", "block: 256", "block: [1, 1, 1, 1]", "a list of up to three"},
      {"kernel-in-own-main", "launch:", "#", "a kernel needs 'launch'"},
      {"kernel-in-own-main", "__global__ ", "", "'launch' goes with a kernel only"},
      {"kernel-in-own-main", "int length", "int& length", "a kernel cannot take the reference 'length'"},
      {"kernel-in-own-main", "output: true", "output: true, memory: pageable", "cannot reach pageable"},
      {"partial-output", "output: true, ", "", "'where' goes with 'output: true' only"},
      {"partial-output", "entry: int", "entry: void", "unknown name 'returned'"},
      {"typed-entry", "which: RED", "which: REDD", "did you mean 'RED'?"},
      {"typed-entry", "{x: ", "{red: ", "uchar4 has no field 'red'"},
      {"typed-entry", "(5, 95)", "(5, 300)", "field .z: 300 in"},
      {"every-type", "[0.25, 8]", "[0.25]", "shift has 2 fields"},
      {"every-type", "{x: 1, y: 2}", "{x: 1}", "mapped lacks 'shift.y'"},
      {"every-type", "scale: 2", "scale: 70000", "cannot hold 70000"},
  };
  for (const auto& mistake : mistakes) {
    const Course course;
    CHECK_SAYS(error_of([&] { load_task(copy_shape_task(course, mistake[0], mistake[1], mistake[2])); }),
               mistake[3]);
  }
}

SLOW_TEST_CASE("gpu: kernels alone and real types and partial outputs are graded on a card") {
  NEEDS_GPU();
  for (const char* task : {"kernel-in-own-main", "typed-entry", "partial-output", "every-type"}) {
    const Result good = check_shape(task, "good.cu", "gpu");
    CHECK_MESSAGE(good.findings.empty(), task, describe(good.findings));
    CHECK(good.score >= 70);
    CHECK_FALSE(good.has_lost_points());
    CHECK(good.provenance.gpu == machine().gpu.card->name);
  }
  CHECK_FALSE(check_shape("partial-output", "good-zeroed-tail.cu", "gpu").has_lost_points());
  for (const char* task : {"kernel-in-own-main", "typed-entry", "partial-output"})
    CHECK(has_kind(check_shape(task, "bad.cu", "gpu").findings, FindingKind::wrong_answer));
}

}  // namespace
}  // namespace warpgrade::testing
