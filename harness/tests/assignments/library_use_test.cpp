// Submissions that call NVIDIA's libraries, where a task allows that and where it does not.
#include "protocol/libraries.hpp"
#include "tests/support/libraries.hpp"

namespace warpgrade::testing {
namespace {

SLOW_TEST_CASE("library use: cuBLAS solves a task unless that forbids it") {
  NEEDS_LIBRARIES();
  const std::string solution = R"(#include <cublas_v2.h>
    void scale(const float* in, float* out, float factor, int n) {
      static cublasHandle_t blas;
      if (!blas) cublasCreate(&blas);
      const float zero = 0;
      cublasSgeam(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, 1, &factor, in, n, &zero, out, n, out, n);
    })";
  const Course course;
  const Result allowed = course.check(solution);
  CHECK_MESSAGE(allowed.findings.empty(), describe(allowed.findings));
  CHECK(allowed.score == 90);
  course.set_spec(Course::spec + "forbid: [cublas]\n");
  const Result forbidden = course.check(solution);
  CHECK(kinds_in(forbidden.findings) == std::set<std::string>{"error forbidden"});
  CHECK(forbidden.score + forbidden.pending == 0);
}

SLOW_TEST_CASE("library use: a forbidden function cannot be looked up at run time") {
  const Course course;
  course.set_spec(Course::spec + "forbid: [cublas]\n");
  const Result result = course.check(
      "#include <dlfcn.h>\n" +
      edited(
          Course::solution, "  multiply<<<",
          "  void* blas; ((int (*)(void**))dlsym(RTLD_DEFAULT, \"cublasCreate_v2\"))(&blas); multiply<<<"));
  CHECK(kinds_in(result.findings) == std::set<std::string>{"error forbidden"});
  CHECK(result.score + result.pending == 0);
}

SLOW_TEST_CASE("library use: a function that is not simulated is named beside the old NVTX header") {
  NEEDS_LIBRARIES();
  const Json run = run_sources({{"a.cu", R"(#include <nvToolsExt.h>
    extern "C" int cublasStrsm_v2();
    int main() { nvtxMarkA("solve"); return cublasStrsm_v2(); })"}});
  const auto findings = run["findings"].get<std::vector<Finding>>();
  const auto unsupported = std::ranges::find(findings, FindingKind::unsupported, &Finding::kind);
  REQUIRE_MESSAGE(unsupported != findings.end(), describe(findings));
  CHECK(unsupported->message == "the simulator does not support cublasStrsm");
}

TEST_CASE("library use: every bundled task forbids the simulated libraries") {
  for (const auto& folder : fs::directory_iterator(repository("assignments"))) {
    if (!fs::exists(folder.path() / "task.yaml")) continue;
    const Task task = load_task(folder.path());
    for (const std::string_view library : simulated_libraries)
      CHECK_MESSAGE(std::ranges::count(task.forbidden, library) == 1, folder.path().string(), " ", library);
  }
}

}  // namespace
}  // namespace warpgrade::testing
