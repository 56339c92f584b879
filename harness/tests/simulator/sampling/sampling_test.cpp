#include <random>

#include "simulator/sampling/block_choice.hpp"
#include "tests/support/libraries.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

const fs::path long_runs = repository("harness/tests/simulator/sampling/long_runs.cu");

struct LongRun {
  int status = 0;
  Json json;
  std::vector<Finding> findings;
};

LongRun run_long(const std::string& scenario, Words options = {"--instructions", "4e5"}) {
  options.insert(options.begin(), {"run", long_runs, "--json"});
  options.insert(options.end(), {"--", scenario});
  const ProcessResult process = run_warpgrade(options);
  REQUIRE_MESSAGE(!process.standard_output.empty(), process.standard_error);
  const Json json = Json::parse(process.standard_output);
  return {process.code, json, json["findings"].get<std::vector<Finding>>()};
}

bool is_at_comment(const Finding& finding, const std::string& comment) {
  return line_of(read_file(long_runs), finding.line).ends_with("// " + comment);
}

const std::set<std::string> only_partly_checked = {"note partly-checked"};

TEST_CASE("sampling: a spread has one block from each equal part of any range") {
  std::mt19937_64 random(16);
  for (int round = 0; round < 500; ++round) {
    const std::uint64_t first = random() % 1000;
    const std::uint64_t size = 1 + (random() >> (1 + random() % 63));
    const std::uint64_t count = random() % 200;
    const sim::BlockNumbers blocks = sim::spread_blocks(first, first + size, count);
    REQUIRE(blocks.size() == std::min(count, size));
    CHECK(std::ranges::adjacent_find(blocks, std::greater_equal()) == blocks.end());
    const double part = static_cast<double>(size) / static_cast<double>(blocks.size());
    std::size_t index = 0;
    CHECK(std::ranges::all_of(blocks, [&](std::uint64_t block) {
      const double centre = (static_cast<double>(index++) + 0.5) * part;
      return block >= first && block - first < size &&
             std::abs(static_cast<double>(block - first) - centre) <= 0.501 * part + 1;
    }));
  }
}

TEST_CASE("sampling: the edges start with the last block and hold every corner") {
  CHECK(sim::edge_blocks({10, 1, 1}) == sim::BlockNumbers{9, 0, 5});
  CHECK(sim::edge_blocks({10, 10, 1}) == sim::BlockNumbers{99, 90, 9, 0, 95, 5, 59, 50, 55});
  CHECK(sim::edge_blocks({5, 5, 5}).size() == 27);
  CHECK(sim::middle_blocks({2, 10, 1}) == sim::BlockNumbers{8, 9, 10});
}

TEST_CASE("sampling: a trend is no reason to distrust a mean and a rare spike is") {
  std::map<std::uint64_t, std::uint64_t> trend;
  std::map<std::uint64_t, std::uint64_t> spike;
  for (std::uint64_t block = 0; block < 21; ++block) {
    trend[block] = 100 * block;
    spike[block] = block == 7 ? 10000 : 100;
  }
  CHECK(sim::mean_work(trend).mean == 1000);
  CHECK(sim::mean_work(trend).error < 0.02);
  CHECK(sim::mean_work(spike).error > 0.5);
}

SLOW_TEST_CASE("sampling: a correct program beyond the budget is neither passed nor blamed") {
  const LongRun run = run_long("self_check");
  REQUIRE(kinds_in(run.findings) == only_partly_checked);
  CHECK(run.status == 3);
  CHECK(run.json["status"] == "review");
  CHECK(run.json["exit_code"].is_null());
  CHECK(run.json["stdout"] == "");
  const Finding& note = run.findings.front();
  CHECK(is_at_comment(note, "launches"));
  CHECK_SAYS(note.message, "of the 8192 blocks of kernel 'fill' ran; the rest was not checked");
  CHECK_FALSE(contains(note.message + note.hint, "loop"));
  for (const char* threads : {"1", "3"})
    CHECK(run_long("self_check", {"--instructions", "4e5", "-j", threads}).json == run.json);

  // The budget that it names is enough.
  const Words hint = split(note.hint, ' ');
  const LongRun whole =
      run_long("self_check", {"--instructions", *++std::ranges::find(hint, "--instructions")});
  CHECK(whole.status == 0);
  CHECK(whole.json["stdout"] == "done\n");

  for (const char* scenario : {"gather", "many_launches", "baton"}) {
    CAPTURE(scenario);
    const LongRun other = run_long(scenario);
    CHECK_MESSAGE(kinds_in(other.findings) == only_partly_checked, describe(other.findings));
    CHECK(other.status == 3);
  }
}

SLOW_TEST_CASE("sampling: faults at the edges and endless loops are still found") {
  for (const auto& [scenario, comment] : {std::pair("bad_edge", "overruns"), {"second_kernel", "strays"}}) {
    const LongRun run = run_long(scenario);
    REQUIRE(kinds_in(run.findings) == std::set<std::string>{"error out-of-bounds", "note partly-checked"});
    CHECK(is_at_comment(run.findings.front(), comment));
    CHECK(run.status == 1);
  }
  const LongRun endless = run_long("endless");
  REQUIRE(has_kind(endless.findings, FindingKind::timeout));
  CHECK_SAYS(endless.findings.front().hint, "never ends");
  CHECK(endless.status == 1);
}

SLOW_TEST_CASE("sampling: a launch whose first blocks are the largest runs whole if it fits") {
  const LongRun run = run_long("idle_blocks");
  CHECK(run.findings.empty());
  CHECK(run.status == 0);
}

SLOW_TEST_CASE("sampling: an estimate scales its sample and says which kernels to doubt") {
  const LongRun run = run_long("benchmark", {"--estimate"});
  CHECK(kinds_in(run.findings) == only_partly_checked);
  CHECK(run.status == 0);
  const Json& kernels = run.json["estimates"];
  REQUIRE(kernels.size() == 6);
  CHECK(kernels[0]["kernel"] == "repeat");
  CHECK(kernels[0]["launches"] == 50);
  CHECK(kernels[0]["bound"] == "compute");
  CHECK(kernels[0]["blocks"] == 50 * 8192);
  CHECK(kernels[0]["blocks_simulated"] < 100);
  // Each of 2^21 threads multiplies 2000 times, on a card that does 10^13 to 4 * 10^13 of those in a second.
  CHECK(kernels[0]["ms"] > 50 * 0.1);
  CHECK(kernels[0]["ms"] < 50 * 0.42);
  CHECK(kernels[0]["doubts"].empty());
  CHECK(kernels[1]["doubts"].empty());
  CHECK(kernels[2]["doubts"] == Json{"uneven-blocks"});
  CHECK(kernels[3]["doubts"] == Json{"skipped-input"});
  // A kernel that makes the input of such a one runs whole.
  CHECK(kernels[4]["blocks_simulated"] == 8192);
  CHECK(kernels[5]["doubts"].empty());

  const LongRun small = run_long("self_check", {"--estimate"});
  CHECK(small.findings.empty());
  CHECK(small.json["stdout"] == "done\n");
  CHECK(small.json["estimates"][0]["blocks_simulated"] == 8192);
}

SLOW_TEST_CASE("sampling: a product of cuBLAS that is too large to compute has an estimate") {
  NEEDS_LIBRARIES();
  const Json run = run_sources({{"gemm.cu", R"(#include <cublas_v2.h>
int main() {
  const int n = 4096;
  const float one = 1, zero = 0;
  float* a;
  cudaMalloc(&a, 3 * sizeof(float) * n * n);
  cudaMemset(a, 0, 2 * sizeof(float) * n * n);
  cublasHandle_t handle;
  cublasCreate(&handle);
  for (const int m : {8, n, n})
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, m, m, &one, a, m, a + n * n, m, &zero, a + 2 * n * n, m);
  cublasDestroy(handle);
  cudaFree(a);
})"}},
                               {"--estimate"});
  const auto findings = run["findings"].get<std::vector<Finding>>();
  CHECK_MESSAGE(kinds_in(findings) == only_partly_checked, describe(findings));
  REQUIRE(run["estimates"].size() == 1);
  CHECK(run["estimates"][0]["launches"] == 3);
  CHECK(run["estimates"][0]["bound"] == "compute");
  // Twice 1.4e11 operations, at somewhat under 6.7e13 a second.
  CHECK(run["estimates"][0]["ms"] > 4);
  CHECK(run["estimates"][0]["ms"] < 8);
}

}  // namespace
}  // namespace warpgrade::testing
