// Graded tasks whose submissions launch from kernels, use graphs, or have two devices.
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

const std::string plain_launch = "multiply<<<(n + 63) / 64, 64>>>(in, out, factor, n);";

void check_right_and_clean(const Result& result) {
  INFO(describe(result.findings));
  CHECK(result.findings.empty());
  CHECK(criterion(result, "correct").points == 60);
  CHECK(criterion(result, "clean").points == 20);
  CHECK(criterion(result, "lean").points == 10);
}

SLOW_TEST_CASE_FIXTURE(Course, "shapes: a function may leave its work to a child kernel in a graph") {
  const std::string parent = "__global__ void parent(const float* in, float* out, float factor, int n) { " +
                             plain_launch + " }\nvoid scale(";
  const std::string in_graph = R"(cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  parent<<<1, 1, 0, stream>>>(in, out, factor, n);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&exec, graph, 0);
  cudaGraphLaunch(exec, stream);)";
  check_right_and_clean(check(edited(edited(solution, plain_launch, in_graph), "void scale(", parent)));
}

SLOW_TEST_CASE_FIXTURE(Course, "shapes: a task may ask for two devices") {
  const std::string untimed =
      edited(edited(spec, "  large: {n: 2^24, factor: 2, timed: true}\n", ""), "  speed:", "#");
  set_spec(untimed + "devices: 2\n");
  const std::string on_second = R"(float* copy;
  cudaSetDevice(1);
  cudaMalloc(&copy, n * sizeof(float));
  cudaMemcpyPeer(copy, 1, in, 0, n * sizeof(float));
  multiply<<<(n + 63) / 64, 64>>>(copy, copy, factor, n);
  cudaMemcpyPeer(out, 0, copy, 1, n * sizeof(float));
  cudaFree(copy);
  cudaSetDevice(0);)";
  check_right_and_clean(check(edited(solution, plain_launch, on_second)));
}

TEST_CASE_FIXTURE(Course, "shapes: the number of devices is part of the evidence and excludes timed cases") {
  const std::string hash = evidence_hash(task());
  set_spec(spec + "devices: 1\n");
  CHECK(evidence_hash(task()) == hash);
  set_spec(spec + "devices: 2\n");
  CHECK_SAYS(error_of([&] { task(); }), "no timed case");
  set_spec(spec + "devices: 9\n");
  CHECK_SAYS(error_of([&] { task(); }), "devices");
}

}  // namespace
}  // namespace warpgrade::testing
