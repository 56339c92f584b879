// Each fix on the simulator: a program with that one slip is explained, and earns its share.
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

std::string test_file(const std::string& name) {
  return read_file(repository("harness/tests/judge/causes") / name);
}

// The number of the line whose comment is the slip's name.
int line_marked(const std::string& source, const std::string& slip) {
  const std::string before = source.substr(0, source.find("// " + slip + "\n"));
  return 1 + static_cast<int>(std::ranges::count(before, '\n'));
}

// A task whose cases choose one slip of slips.cu. Its reference is the same program, and ignores that choice.
class SlipTask {
 public:
  explicit SlipTask(const std::string& slip) {
    const std::string slips = source.substr(source.find("  none,\n"));
    const std::string before = slips.substr(0, slips.find(fmt::format("  {},\n", slip)));
    const std::string number = std::to_string(std::ranges::count(before, ','));
    write_file(path() / "task.yaml", replace_all(test_file("slips.yaml"), "SLIP", number));
    write_file(path() / "reference.cu",
               edited(source, "  const int n = rows", "  slip = none;\n  const int n = rows"));
    write_file(path() / "README.md", "# Double and sum\n");
    write_file(path() / "starter.cu",
               "float double_and_sum(const float*, float*, int, int, int) { return 0; }\n");
  }

  fs::path path() const { return folder_.path() / "slips"; }
  Result check() const { return check_source(path(), source); }

  const std::string source = test_file("slips.cu");

 private:
  TempFolder folder_;
};

void check_explained(const Result& result, FindingKind kind, const std::string& explanation) {
  INFO(describe(result.findings));
  REQUIRE(result.findings.size() == 1);
  CHECK(result.findings[0].kind == kind);
  CHECK_SAYS(result.findings[0].explanation, explanation);
  CHECK_FALSE(result.findings[0].explains.empty());
  CHECK(criterion(result, "clean").points == 0);
}

SLOW_TEST_CASE(
    "causes: each slip is explained by its own fix and costs clean code and a third of its cases") {
  struct Slip {
    const char* name;
    FindingKind kind;
    const char* fix;
  };
  const std::vector<Slip> slips = {
      {"loop_bound", FindingKind::out_of_bounds, "line LINE kept in bounds"},
      {"accumulator_not_zeroed", FindingKind::uninitialized_read, "total set to zero first"},
      {"missing_barrier", FindingKind::shared_race, "a barrier after line LINE"},
      {"scan_in_place", FindingKind::shared_race, "a barrier before and after the write on line LINE"},
      {"plain_update", FindingKind::shared_race, "an atomic update on line LINE"},
      {"shared_size_in_elements", FindingKind::out_of_bounds, "enough room in sums"},
      {"copy_size_in_elements", FindingKind::uninitialized_read, "sizes given in bytes, not in elements"},
      {"column_guard", FindingKind::out_of_bounds, "line LINE kept in bounds"},
      {"host_reads_device_memory", FindingKind::host_access, "total in memory that the host can use"},
      {"kernel_gets_host_pointer", FindingKind::out_of_bounds,
       "device memory behind the pointer on line LINE"},
      {"freed_too_early", FindingKind::use_after_free, "total freed later"},
      {"wrong_direction", FindingKind::api_error, "the right direction on line LINE"},
      {"symbol_by_name", FindingKind::api_error, "the variable in place of its name on line LINE"},
      {"empty_launch", FindingKind::invalid_launch, "the empty launch on line LINE skipped"},
      {"copy_too_long", FindingKind::out_of_bounds, "kept in bounds"},
      {"off_by_one", FindingKind::out_of_bounds, "the index into in on line LINE one lower"},
      {"early_return", FindingKind::uninitialized_read, "no thread leaving before the barriers"},
      {"grid_rounded_down", FindingKind::invalid_launch, "the grid on line LINE rounded up"},
      {"misaligned_pairs", FindingKind::misaligned, "the vectors on line LINE moved element by element"},
      {"local_array_not_set", FindingKind::uninitialized_read, "zero in place of the missing value"},
  };
  for (const Slip& slip : slips) {
    INFO(std::string(slip.name));
    const SlipTask task(slip.name);
    const Result result = task.check();
    const std::string fix =
        replace_all(slip.fix, "LINE", std::to_string(line_marked(task.source, slip.name)));
    check_explained(result, slip.kind, fix + ", all 3 cases are right.");
    const auto explained = static_cast<double>(result.findings[0].explains.size());
    CHECK(result.score == doctest::Approx(80 - explained * 20 / 3).epsilon(1e-3));
  }
}

SLOW_TEST_CASE("causes: a second mistake and a lucky tiny case and an answer from the host gain nothing") {
  CHECK(SlipTask("none").check().score == 100);
  for (const std::string slip : {"loop_bound_and_wrong_factor", "right_only_when_tiny", "computed_on_host"}) {
    const Result result = SlipTask(slip).check();
    INFO(slip, describe(result.findings));
    CHECK(has_kind(result.findings, FindingKind::out_of_bounds));
    CHECK(std::ranges::all_of(result.findings,
                              [](const Finding& finding) { return finding.explains.empty(); }));
    CHECK(result.score == 0);
  }
}

TEST_CASE("causes: a kit explains a slip on its public cases") {
  const SlipTask task("loop_bound");
  const TempFolder out;
  const ProcessResult made = run_warpgrade({"kit", task.path(), "-o", out.path() / "kit"});
  REQUIRE_MESSAGE(made.succeeded(), made.standard_error);
  const Result result = check_source(out.path() / "kit", task.source);
  check_explained(result, FindingKind::out_of_bounds, "all 2 cases are right.");
  CHECK(result.score == doctest::Approx(20 + 40 * 2.0 / 3).epsilon(1e-3));
}

SLOW_TEST_CASE("causes: a kernel alone is explained") {
  const Course course;
  const std::string kernel = R"(__global__ void scale(const float* in, float* out, float factor, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = factor * in[i];
})";
  course.write("reference/scale.cu", kernel);
  course.set_spec(
      edited(Course::spec, "entry: void",
             "partial_credit: 1/4\nlaunch: {grid: ceil(n / 64), block: 64}\nentry: __global__ void"));
  const Result result = course.check(edited(kernel, "factor * in[i]", "factor * in[i - 1]"));
  check_explained(result, FindingKind::out_of_bounds, "With the index into in on line 3 one higher");
  CHECK(result.score == 10 + 60 * 0.75);
}

SLOW_TEST_CASE("causes: a whole program is explained") {
  const Result result = check_source(
      "vector-add",
      edited(read_file(repository("submissions/vector-add/managed-memory.cu")), "y[i];", "y[i + 1];"));
  check_explained(result, FindingKind::out_of_bounds,
                  "With the index into y on line 6 one lower, all 5 cases are right.");
  CHECK(result.score == doctest::Approx(25 + 50 * 2.0 / 3).epsilon(1e-3));
}

SLOW_TEST_CASE("causes: a stray element is not counted and its thread still merges the block's counts") {
  const std::string source = test_file("stray_counts.cu");
  for (const char* counting : {"COUNT_AT_ONCE", "COUNT_FROM_TILE"}) {
    INFO(std::string(counting));
    const Result result = check_source("histogram", fmt::format("#define {}\n{}", counting, source));
    check_explained(result, FindingKind::out_of_bounds, "kept in bounds, all 5 cases are right.");
    CHECK_SAYS(result.findings[0].hint, "<, not <=");
    CHECK(criterion(result, "privatised").points == 20);
    CHECK(result.score >= 50);
  }
}

SLOW_TEST_CASE("causes: a blur that is wrong only at the border keeps the points for its design") {
  const Result result =
      check_source("image-filter", read_file(repository("submissions/image-filter/dark-border.cu")));
  CHECK(criterion(result, "correct").status == Verdict::partial);
  CHECK(criterion(result, "parallel").points == 10);
  CHECK(criterion(result, "coalesced").points == 10);
}

SLOW_TEST_CASE("causes: an index that is clamped to the size itself is explained") {
  const Result result =
      check_source("image-filter", read_file(repository("submissions/image-filter/clamped-past-the-end.cu")));
  check_explained(result, FindingKind::out_of_bounds,
                  "clamped to one less than its size, all 7 cases are right.");
  CHECK_SAYS(result.findings[0].hint, "min(i, n - 1)");
  CHECK(result.score >= 50);
}

SLOW_TEST_CASE("causes: a warp's reduction that the compiler has kept in registers is built again") {
  const Result result = check_source(
      "dot-product",
      edited(read_file(repository("submissions/dot-product/volatile-warp.cu")), "volatile ", ""));
  check_explained(result, FindingKind::warp_sync, "With __syncwarp() after each step");
  CHECK(result.findings[0].severity == Severity::error);
  CHECK(result.score >= 50);
}

}  // namespace
}  // namespace warpgrade::testing
