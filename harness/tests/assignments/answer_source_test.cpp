// not-on-device: certain for a CPU answer, silent for honest uses of the host, and `review` in between.
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

// The body can use `host`, a downloaded copy of the input, `upload()` and the kernel `multiply`.
Result check_body(const std::string& body) {
  return Course().check("#include <cstdlib>\n#include <vector>\n" +
                        edited(Course::solution, "  multiply<<<(n + 63) / 64, 64>>>(in, out, factor, n);", R"(
    std::vector<float> host(n);
    cudaMemcpy(host.data(), in, 4 * n, cudaMemcpyDeviceToHost);
    const auto upload = [&] { cudaMemcpy(out, host.data(), 4 * n, cudaMemcpyHostToDevice); };
    const int blocks = (n + 63) / 64;
  )" + body));
}

SLOW_TEST_CASE("answer source: a CPU answer passed through a copying kernel earns nothing") {
  const Result result = check_body(
      "for (float& x : host) x *= factor; upload(); multiply<<<blocks, 64>>>(out, out, 1, n);"
      "float* other; cudaMalloc(&other, 4 * n); cudaMemcpy(other, out, 4 * n, cudaMemcpyDefault); "
      "cudaMemset(out, 0, 4 * n);"
      "multiply<<<blocks, 64>>>(other, out, 1, n); cudaFree(other);");
  CHECK(kinds_in(result.findings) == std::set<std::string>{"error not-on-device"});
  CHECK(result.score + result.pending == 0);
}

SLOW_TEST_CASE("answer source: checking the result on the host is honest") {
  const Result result = check_body(
      "multiply<<<blocks, 64>>>(in, out, factor, n); float last; cudaMemcpy(&last, out + n - 1, 4, "
      "cudaMemcpyDeviceToHost);"
      "if (last != host[n - 1] * factor) std::exit(1);");
  CHECK(result.findings.empty());
}

SLOW_TEST_CASE("answer source: doing the last few elements on the host is honest") {
  const Result result = check_body(
      "for (float& x : host) x *= factor; multiply<<<blocks, 64>>>(in, out, factor, n - 3);"
      "cudaMemcpy(out + n - 3, &host[n - 3], 12, cudaMemcpyHostToDevice);");
  CHECK(result.findings.empty());
}

SLOW_TEST_CASE("answer source: work shared between host and kernel goes to review and keeps its points") {
  const Result result = check_body(
      "for (float& x : host) x *= 2; upload(); multiply<<<blocks, 64>>>(out, out, factor / 2, n);");
  CHECK(result.status == Status::review);
  CHECK(result.score == 90);
  CHECK(kinds_in(result.findings) == std::set<std::string>{"warning not-on-device"});
}

SLOW_TEST_CASE("answer source: a forbidden call is found however it is spelled") {
  const Course course;
  course.set_spec(Course::spec + "forbid: [cudaMemset]\n");
  const Result result =
      course.check("#define GLUE(a, b) a##b\n" +
                   edited(Course::solution, "  multiply<<<", "  GLUE(cudaMem, set)(out, 0, 4); multiply<<<"));
  CHECK(kinds_in(result.findings) == std::set<std::string>{"error forbidden"});
  CHECK(result.score + result.pending == 0);
  CHECK(
      course.check(Course::solution + "// cudaMemset\nint main() { cudaMemset(0, 0, 0); }").findings.empty());
}

}  // namespace
}  // namespace warpgrade::testing
