// Past each of the simulator's limits, the run stops with one finding that names it.
#include <driver_types.h>

#include "simulator/machine/history.hpp"
#include "simulator/machine/limits.hpp"
#include "simulator/ptx/fat_binary.hpp"
#include "tests/support/testing.hpp"
#include "tools/fuzz/fake_program.hpp"
#include "tools/fuzz/targets.hpp"

namespace warpgrade::testing {
namespace {

using fuzz::FakeProgram;

constexpr RunLimits roomy{.instructions = 100'000'000, .device_memory_mb = 16};

void check_refusal(FakeProgram& program, const std::string& cause) {
  const SimulatorReport report = program.finish();
  CHECK(report.stopped);
  REQUIRE(kinds_in(report.findings) == std::set<std::string>{"error unsupported"});
  CHECK_SAYS(report.findings[0].message, cause);
}

void run_kernel(FakeProgram& program, const std::string& text, unsigned blocks, unsigned threads) {
  program.launch(program.register_kernel(program.register_fat_binary(fuzz::wrap_ptx(text)), "k"), blocks,
                 threads, {});
}

TEST_CASE("limits: device memory") {
  FakeProgram program(roomy);
  CHECK(program.create("cudaMalloc", 16 << 20) != 0);
  program.create("cudaMallocHost", 1);
  check_refusal(program, "more than 16 MB of device and pinned memory");
}

TEST_CASE("limits: streams count whether they are created or are threads' own") {
  FakeProgram program(roomy);
  for (std::size_t count = 0; count < sim::limits::streams.most; ++count)
    REQUIRE(program.create("cudaStreamCreate") != 0);
  program.call("cudaStreamQuery_ptsz", {0});
  check_refusal(program, "more than 4096 streams");
}

SLOW_TEST_CASE("limits: events") {
  FakeProgram program(roomy);
  for (std::size_t count = 0; count <= sim::limits::events.most; ++count) program.create("cudaEventCreate");
  check_refusal(program, "more than 100000 events");
}

SLOW_TEST_CASE("limits: registers of a deep recursion") {
  std::string text = ".func deeper() { .reg .b32 %r<4000>;\nbra onwards;\n";
  for (int index = 0; index < 4000; ++index) text += fmt::format("mov.u32 %r{}, 0;\n", index);
  FakeProgram program(roomy);
  run_kernel(program, text + "onwards: bar.sync 0; call deeper; }\n.entry k() { call deeper; }", 1, 1024);
  check_refusal(program, "more than 1024 MB of registers");
}

TEST_CASE("limits: addresses are not used twice and so run out") {
  FakeProgram program({.device_memory_mb = 2048});
  while (program.is_connected()) program.call("cudaFree", {program.create("cudaMalloc", 1ULL << 31)});
  check_refusal(program, "used up its addresses");
}

TEST_CASE("limits: launches") {
  sim::History history;
  for (std::size_t count = 0; count < sim::limits::operations.most; ++count) history.add({});
  CHECK_SAYS(error_of([&] { history.add({}); }), "more than 1000000 kernel launches and copies");
}

SLOW_TEST_CASE("limits: allocations in a kernel") {
  FakeProgram program(roomy);
  run_kernel(program, R"(.entry k() { .param .b64 size; .param .b64 block;
    st.param.b64 [size], 4; call (block), malloc, (size); call free, (block); })",
             1000, 1024);
  check_refusal(program, "more than 1000000 allocations");
}

TEST_CASE("limits: device code is refused before it is read") {
  FakeProgram program(roomy);
  const ptx::FatBinaryHeader header{ptx::FatBinaryHeader::expected_magic, 1, sizeof header, 300 << 20};
  program.register_fat_binary({reinterpret_cast<const char*>(&header), sizeof header});
  check_refusal(program, "more than 256 MB of device code");
}

TEST_CASE("limits: fifty warnings of a kind leave room for an error of that kind") {
  std::string text = ".file 1 \"k.cu\"\n.entry k() { .shared .align 4 .b8 tile[1024];\n";
  for (int line = 1; line <= 120; ++line)
    text += fmt::format(".loc 1 {} 1\nst.shared.u32 [tile+{}], {};\n", line, 4 * line,
                        line <= 60 ? "7" : "%tid.x");
  FakeProgram program;
  run_kernel(program, text + "}", 1, 2);
  const std::vector<Finding> findings = program.finish().findings;
  CHECK(std::ranges::count(findings, Severity::warning, &Finding::severity) == 50);
  CHECK(std::ranges::count(findings, Severity::error, &Finding::severity) == 50);
}

}  // namespace
}  // namespace warpgrade::testing
