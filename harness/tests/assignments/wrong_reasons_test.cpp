// Points are for work that carries the input to the answer: decoys and CPU fallbacks earn none, and checking
// or printing costs none.
#include "tests/assignments/losses.hpp"

namespace warpgrade::testing {
namespace {

std::string sample_source(const std::string& name) {
  return read_file(repository("harness/tests/assignments/wrong_reasons") / (name + ".cu"));
}

Result check_runs_of(const std::string& task, int run) {
  return check_source(task, fmt::format("#define RUN {}\n{}", run, sample_source("runs-for-each-thread")));
}

SLOW_TEST_CASE("wrong reasons: rules count just the work that carries the input to the answer") {
  const Course course;
  course.set_spec(read_file(repository("harness/tests/assignments/wrong_reasons/flows.yaml")));
  course.write("assignments/scale/flows.cu", sample_source("flows"));
  const Result result = course.check(sample_source("flows"));
  CHECK_MESSAGE(losses(result).empty(), describe(result.findings));
  CHECK(result.score == 10);
  // What is shown of a case is still all that ran.
  CHECK(result.cases.at(1).counters[Counter::launches] == 2);
}

SLOW_TEST_CASE("wrong reasons: a decoy kernel or shared array or stream earns nothing") {
  CHECK(losses(check_source("dot-product", sample_source("dot-product-decoy-kernel"))) ==
        "blocks reduction coalesced");
  CHECK(losses(check_source("stream-overlap", sample_source("stream-overlap-decoy-stream"))) == "overlap");
  const Result reversed = check_source("reverse", sample_source("reverse-decoy-shared"));
  CHECK(losses(reversed) == "dynamic_shared");
  CHECK_SAYS(describe(reversed.findings), "only work that carries the input to the answer is counted");
}

SLOW_TEST_CASE("wrong reasons: a fallback to the CPU loses its cases unless they are tiny") {
  const Result result = check_source("matmul", sample_source("matmul-cpu-for-ragged-sizes"));
  CHECK(losses(result) == "correct");
  CHECK(criterion(result, "correct").reason == "the CPU computes thin, ragged, wide, deep");
  CHECK(kinds_in(result.findings) == std::set<std::string>{"error not-on-device"});
}

SLOW_TEST_CASE("wrong reasons: a program whose kernel only copies earns nothing") {
  const Result result = check_source("vector-add", sample_source("vector-add-cpu-then-copy"));
  CHECK(result.score + result.pending == 0);
  CHECK_SAYS(describe(result.findings), "the kernels only copy");
}

SLOW_TEST_CASE("wrong reasons: an answer remembered from the call before is wrong") {
  const Result result = check_edited_reference(
      "dot-product", "  float result = 0.0f;",
      "static int last = -1; static float result; if (last == n) return result; last = n; result = 0;");
  CHECK(criterion(result, "correct").reason == "wrong on again");
}

SLOW_TEST_CASE("wrong reasons: downloading the inputs to check the answer costs nothing") {
  const Result result = check_edited_reference("dot-product", "  return result;", R"(
    float* host = new float[2 * n];
    cudaMemcpy(host, a, 4 * n, cudaMemcpyDeviceToHost);
    cudaMemcpy(host + n, b, 4 * n, cudaMemcpyDeviceToHost);
    double sum = 0;
    for (int i = 0; i < n; ++i) sum += host[i] * host[n + i];
    delete[] host;
    if (fabs(sum - result) > 0.01) cudaDeviceSynchronize();  // where a student would print
    return result;)");
  CHECK_MESSAGE(result.findings.empty(), describe(result.findings));
  CHECK(result.score == 90);
}

SLOW_TEST_CASE("wrong reasons: a kernel that prints too much gets a warning and keeps its points") {
  const Result result =
      Course().check("#include <cstdio>\n" +
                     edited(Course::solution, "  if (i < n)", R"(printf("%2000d\n", i); if (i < n))"));
  CHECK(kinds_in(result.findings) == std::set<std::string>{"warning output-limit"});
  CHECK(result.score == 90);
}

SLOW_TEST_CASE("wrong reasons: short runs for each thread pass the access rules and long ones do not") {
  CHECK(losses(check_runs_of("dot-product", 4)).empty());
  CHECK(losses(check_runs_of("dot-product", 32)) == "coalesced");
  CHECK(losses(check_runs_of("reverse", 4)).empty());
  CHECK(losses(check_runs_of("reverse", 32)) == "coalesced banks");
}

}  // namespace
}  // namespace warpgrade::testing
