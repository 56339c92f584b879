// The bundled rubrics tell honest designs from those that miss the lesson, and their cases tell rounding from
// mistakes.
#include "tests/assignments/losses.hpp"

namespace warpgrade::testing {
namespace {

Result check_design(const std::string& task, int design) {
  return check_source(
      task, fmt::format("#define DESIGN {}\n{}", design,
                        read_file(repository("harness/tests/assignments/designs") / (task + ".cu"))));
}

SLOW_TEST_CASE("designs: matmul keeps full marks with small or padded or register tiles summed backwards") {
  for (const int design : {1, 2, 3}) {
    const Result result = check_design("matmul", design);
    CHECK_MESSAGE(losses(result).empty(), design, describe(result.findings));
  }
}

SLOW_TEST_CASE(
    "designs: matmul's cases reject half precision and a lost term and NaN and an unwritten element") {
  CHECK(losses(check_design("matmul", 4)) == "correct");
  CHECK(losses(check_design("matmul", 5)) == "correct");
  const Result with_nan =
      check_edited_reference("matmul", "column] = sum;", "column] = row == 19 && column == 49 ? NAN : sum;");
  CHECK_SAYS(describe(with_nan.findings), "c[2481] is nan, expected ");
  CHECK(with_nan.findings.at(0).other_cases == Words{"thin", "wide"});
  const Result unwritten = check_edited_reference("matmul", "if (row < m && column < n)",
                                                  "if (row < m && column < n && row + column != 528)");
  CHECK(losses(unwritten) == "correct");
  CHECK_SAYS(unwritten.findings.at(0).message, "(never written)");
  CHECK_SAYS(unwritten.findings.at(0).message, "1 of 70200 elements differs");
}

SLOW_TEST_CASE("designs: dot-product may be finished by the host or by a kernel") {
  for (const int design : {1, 2}) {
    const Result result = check_design("dot-product", design);
    CHECK_MESSAGE(losses(result).empty(), design, describe(result.findings));
  }
}

SLOW_TEST_CASE("designs: dot-product loses just the points of the mistake") {
  CHECK(losses(check_design("dot-product", 3)) == "reduction");
  CHECK(losses(check_design("dot-product", 4)) == "blocks");
  CHECK(losses(check_design("dot-product", 5)) == "correct");
  CHECK(losses(check_edited_reference("dot-product", "(i < n)", "(i < n && i != 300006)")) == "correct");
}

SLOW_TEST_CASE("designs: reverse in one block earns the points for one block") {
  const Result result = check_source(
      "reverse", edited(edited(read_file(repository("reference/reverse.cu")), "<<<blocks,", "<<<1,"),
                        "4 * block_size", "block_size"));
  CHECK(result.score == 52);
  CHECK(criterion(result, "one_block").status == Verdict::passed);
}

SLOW_TEST_CASE("designs: reverse earns nothing for a dynamic array that only holds a size") {
  std::string source = read_file(repository("reference/reverse.cu"));
  source = edited(source, "extern __shared__ int tiles[];",
                  "__shared__ int tiles[2 * tile]; extern __shared__ int decoy[];");
  source =
      edited(source, "__syncthreads();",
             "if (threadIdx.x == 0) *decoy = length; __syncthreads(); if (threadIdx.x >= *decoy) return;");
  CHECK(losses(check_source("reverse", source)) == "dynamic_shared");
}

SLOW_TEST_CASE(
    "designs: stream-overlap is serialised by a wait or the default stream but not by large fixed chunks") {
  CHECK(losses(check_edited_reference("stream-overlap", "cudaMemcpyDeviceToHost, stream);",
                                      "cudaMemcpyDeviceToHost, stream); cudaStreamSynchronize(stream);")) ==
        "overlap");
  CHECK(losses(check_edited_reference("stream-overlap", ", 0, stream>>>", ">>>")) == "overlap");
  CHECK(losses(check_edited_reference("stream-overlap", "(n + chunk_count - 1) / chunk_count", "1 << 22"))
            .empty());
}

SLOW_TEST_CASE("designs: convolution must not copy more of the mask than there is") {
  CHECK(losses(check_edited_reference("convolution", "width * sizeof(float)", "sizeof mask")) == "clean");
}

SLOW_TEST_CASE("designs: a reset of the device frees every buffer that CUDA allocated for the caller") {
  const Course course;
  for (const std::string memory : {"device", "pinned", "managed"}) {
    course.set_spec(replace_all(Course::spec, "{size: n,", "{size: n, memory: " + memory + ","));
    const Result result =
        course.check(edited(Course::solution, "factor, n);", "factor, n);\ncudaDeviceReset();"));
    INFO(memory, describe(result.findings));
    REQUIRE(has_kind(result.findings, FindingKind::use_after_free));
    CHECK(result.findings.at(0).line == 8);
  }
}

SLOW_TEST_CASE("designs: Thrust is forbidden where its code runs and not where it is only included") {
  const std::string reference = read_file(repository("reference/reverse.cu"));
  const std::string includes = "#include <thrust/execution_policy.h>\n#include <thrust/reverse.h>\n";
  const std::string use = "thrust::reverse(thrust::device, data, data + n);";
  const Result used =
      check_source("reverse", includes + "void reverse_array(int* data, int n) {\n" + use + "\n}");
  CHECK(used.score + used.pending == 0);
  CHECK(used.findings.at(0).kind == FindingKind::forbidden);
  CHECK(used.findings.at(0).line == 4);
  CHECK(losses(check_source("reverse", includes + reference +
                                           "int main(int n, char**) { int* data = nullptr; " + use + " }"))
            .empty());
}

}  // namespace
}  // namespace warpgrade::testing
