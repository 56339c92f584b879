// Seeded random kernels, racy ones too, must give the same memory, findings, counters and printed output on
// any number of threads as when their blocks run in order.
#include <random>

#include "tests/support/testing.hpp"
#include "tools/fuzz/fake_program.hpp"

namespace warpgrade::testing {
namespace {

constexpr unsigned launched_blocks = 20;
constexpr unsigned launched_threads = 80;
constexpr std::size_t array_bytes = 1 << 14;

// %r0 is the thread's number in the grid, and %r1 the value that it carries from step to step.
std::string random_statement(std::mt19937& random, unsigned usual_width) {
  const auto pick = [&]<typename T>(std::initializer_list<T> values) {
    return values.begin()[random() % values.size()];
  };
  const unsigned width = random() % 8 == 0 ? pick({1U, 2U, 4U, 8U}) : usual_width;
  const std::string index =
      random() % 3 != 0 ? "mov.u32 %r2, %r0;"
                        : pick({"add.u32 %r2, %r0, 1;", "xor.b32 %r2, %r0, 5;", "xor.b32 %r2, %r0, 16;",
                                "shr.u32 %r2, %r0, 3;", "mov.u32 %r2, %ctaid.x;", "mul.lo.u32 %r2, %r0, 2;"});
  const auto address = [&](unsigned array, unsigned bytes) {
    return fmt::format("{} mad.wide.u32 %rd4, %r2, {}, %rd{};", index, bytes, array);
  };
  const char* guard = pick({"", "", "", "@%p ", "@!%q "});
  const std::string sum = "and.b32 %r2, %r1, 3; mad.wide.u32 %rd4, %r2, 4, %rd2; ";
  switch (random() % 16) {
    case 0:
    case 1:
    case 2: return "bar.sync 0;";
    case 3: return sum + "cvt.rn.f32.u32 %r3, %r1; red.global.add.f32 [%rd4], %r3;";
    case 4: return sum + pick({"red.global.max.u32 [%rd4], %r1;", "atom.global.add.u32 %r1, [%rd4], 1;"});
    case 5:
      return "st.local.b32 [values], %r1; cvta.local.u64 %rd4, values; { .param .b64 a; .param .b64 b; "
             "st.param.b64 [a], pattern; st.param.b64 [b], %rd4; @%q call vprintf, (a, b); }";
    case 6:
    case 7:
    case 8:
    case 9:
      return fmt::format("{} mov.b32 %r3, 7; {}ld.global.b{} %r3, [%rd4]; mad.lo.u32 %r1, %r1, 31, %r3;",
                         address(pick({0U, 0U, 0U, 1U, 1U, 3U}), width), guard, 8 * width);
    default:
      return fmt::format("{} {}st.global.b{} [%rd4], %r1;", address(pick({1U, 3U}), width), guard, 8 * width);
  }
}

std::string random_grid_kernel(std::mt19937& random) {
  const unsigned width = 1U << random() % 4;
  std::string body;
  for (unsigned line = 1, lines = 2 + random() % 5; line <= lines; ++line)
    body += fmt::format(".loc 1 {} 1\n{}\n", line, random_statement(random, width));
  // The loop makes the launch long enough for more threads to join.
  return R"(.file 1 "k.cu"
.global .b8 pattern[4] = {37, 117, 32, 0};
.entry k(.param .u64 input, .param .u64 state, .param .u64 sums, .param .u64 fresh) {
  .reg .pred %p, %q; .reg .b32 %r<4>; .reg .b64 %rd<5>; .local .align 8 .b8 values[8];
  ld.param.u64 %rd0, [input]; ld.param.u64 %rd1, [state]; ld.param.u64 %rd2, [sums]; ld.param.u64 %rd3, [fresh];
  mov.u32 %r1, 0;
again:
  add.u32 %r1, %r1, 1; setp.lt.u32 %p, %r1, 100; @%p bra again;
  mad.lo.u32 %r0, %ctaid.x, %ntid.x, %tid.x; mad.lo.u32 %r1, %r0, 2654435761, 1;
  setp.lt.u32 %p, %tid.x, 37; setp.eq.u32 %q, %tid.x, 5;
)" + body +
         "}";
}

struct ThreadedRun {
  std::string report;
  std::string memory;
  std::string printed;
  bool has_findings;
};

ThreadedRun run_on_threads(const std::string& text, unsigned threads) {
  fuzz::FakeProgram program({.instructions = 1'000'000, .device_memory_mb = 4}, threads);
  const fuzz::Word kernel = program.register_kernel(program.register_fat_binary(fuzz::wrap_ptx(text)), "k");
  std::vector<fuzz::Word> arrays;
  for (unsigned array = 0; array < 4; ++array) {
    arrays.push_back(program.create("cudaMalloc", array_bytes));
    if (array < 3) program.call("cudaMemset", {arrays.back(), array, array_bytes});
  }
  for (unsigned launch = 0; launch < 2; ++launch)
    program.launch(kernel, launched_blocks, launched_threads, arrays);
  ThreadedRun run;
  for (const fuzz::Word array : arrays) run.memory += program.download(array, array_bytes);
  const SimulatorReport report = program.finish();
  INFO(describe(report.findings));
  REQUIRE(report.profile.totals[Counter::instructions] > 2 * launched_blocks * 900);
  return {encode(report), run.memory, program.printed, !report.findings.empty()};
}

SLOW_TEST_CASE("threads: random kernels give the results of blocks in order on 1, 2 and 16 threads") {
  std::mt19937 random(16);
  int faulty = 0;
  int printing = 0;
  constexpr int rounds = 200;
  for (int round = 0; round < rounds; ++round) {
    const std::string text = random_grid_kernel(random);
    INFO(text);
    const ThreadedRun in_order = run_on_threads(text, 0);
    for (const unsigned threads : {1, 2, 16}) {
      CAPTURE(threads);
      const ThreadedRun run = run_on_threads(text, threads);
      REQUIRE(run.has_findings == in_order.has_findings);
      REQUIRE((run.memory == in_order.memory));
      REQUIRE(run.printed == in_order.printed);
      REQUIRE((run.report == in_order.report));
    }
    faulty += static_cast<int>(in_order.has_findings);
    printing += static_cast<int>(!in_order.printed.empty());
  }
  CHECK(faulty > rounds / 5);
  CHECK(faulty < rounds * 4 / 5);
  CHECK(printing > rounds / 10);
}

}  // namespace
}  // namespace warpgrade::testing
