// The bundled tasks on scans, a kernel alone, pixels, structs and tensor cores. Their sequential versions are
// the independent check of each reference.
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

void check_verifies(const std::string& task, const std::string& backend) {
  const ProcessResult process = run_warpgrade({"verify", task, "--backend", backend});
  CHECK_MESSAGE(process.code == 0, process.standard_output, process.standard_error);
  CHECK_SAYS(process.standard_output, task + " is verified\n");
}

SLOW_TEST_CASE("bundled tasks: prefix-scan verifies") {
  check_verifies("prefix-scan", "sim");
}
SLOW_TEST_CASE("bundled tasks: transpose verifies") {
  check_verifies("transpose", "sim");
}
SLOW_TEST_CASE("bundled tasks: image-filter verifies") {
  check_verifies("image-filter", "sim");
}
SLOW_TEST_CASE("bundled tasks: n-body verifies") {
  check_verifies("n-body", "sim");
}
SLOW_TEST_CASE("bundled tasks: tensor-matmul verifies") {
  check_verifies("tensor-matmul", "sim");
}

SLOW_TEST_CASE("gpu: right answers to the typed and kernel tasks are right when timed") {
  NEEDS_GPU();
  for (const std::string name : {"prefix-scan", "transpose", "image-filter", "n-body", "tensor-matmul"}) {
    const Task task = load_task(repository("assignments") / name);
    std::vector<fs::path> files = task.reference_paths;
    for (const Example& example : task.examples) {
      if (!example.finding) files.push_back(example.path);
    }
    for (const fs::path& file : files) {
      const Result result = check_source(name, read_file(file), "gpu");
      CHECK_MESSAGE(!result.has_lost_points(), file.string(), describe(result.findings));
      CHECK(result.score > 0);
      CHECK(result.provenance.gpu == machine().gpu.card->name);
    }
    CHECK(check_source(name, read_file(task.starter_paths.at(0)), "gpu").score == 0);
  }
}

}  // namespace
}  // namespace warpgrade::testing
