// Seeded random kernels. The checkers must agree with a comparison of every pair of accesses, and the vector
// code with the portable code.
#include <random>

#include "simulator/machine/vectors.hpp"
#include "tests/support/testing.hpp"
#include "tools/fuzz/targets.hpp"

namespace warpgrade::testing {
namespace {

constexpr unsigned block_threads = 48;
constexpr unsigned grid_blocks = 2;

// One load or store by the threads below `threads`, and perhaps a barrier before it.
struct Step {
  bool after_barrier;
  bool shared;
  bool writes;
  unsigned width;
  unsigned threads;
  unsigned stride;
  unsigned shift;

  unsigned offset(unsigned block, unsigned thread) const {
    return width * (((shared ? 0 : block * block_threads) + thread) * stride + shift) % 2048;
  }
};

std::vector<Step> random_steps(std::mt19937& random) {
  const auto pick = [&](std::initializer_list<unsigned> values) {
    return values.begin()[random() % values.size()];
  };
  const unsigned width = pick({1, 2, 4, 4, 4, 8, 16});
  std::vector<Step> steps(2 + random() % 4);
  for (Step& step : steps) {
    step = {random() % 3 == 0,
            random() % 3 != 0,
            random() % 3 == 0,
            width,
            pick({48, 48, 48, 32, 13, 1}),
            pick({1, 1, 1, 1, 0, 2, 32, 33}),
            pick({0, 0, 1, 8, 40})};
  }
  return steps;
}

std::string kernel_of(const std::string& body) {
  return R"(.file 1 "k.cu"
.entry k(.param .u64 data) {
  .reg .pred %p; .reg .b32 %r<4>; .reg .b64 %rd<12>; .shared .align 16 .b8 tile[2048];
  ld.param.u64 %rd0, [data];
  mad.lo.u32 %r0, %ctaid.x, %ntid.x, %tid.x;
)" + body +
         "}";
}

std::string text_of(const std::vector<Step>& steps) {
  std::string body;
  for (const Step& step : steps) {
    const char* space = step.shared ? "shared" : "global";
    const std::string type = step.width == 16 ? "v2.b64" : fmt::format("b{}", 8 * step.width);
    body +=
        fmt::format(".loc 1 {} 1\n{}", &step - steps.data() + 1, step.after_barrier ? "bar.sync 0;\n" : "");
    body +=
        fmt::format("mad.lo.u32 %r1, {}, {}, {}; and.b32 %r1, %r1, 2047; mad.wide.u32 %rd1, %r1, 1, {};\n",
                    step.shared ? "%tid.x" : "%r0", step.stride * step.width, step.shift * step.width,
                    step.shared ? "tile" : "%rd0");
    body += fmt::format("setp.lt.u32 %p, %tid.x, {};\n", step.threads);
    body += step.writes ? fmt::format("@%p st.{}.{} [%rd1], {};\n", space, type,
                                      step.width == 16 ? "{%r0, %r0}" : "%r0")
                        : fmt::format("@%p ld.{}.{} {}, [%rd1];\n", space, type,
                                      step.width == 16 ? "{%rd2, %rd3}" : "%rd2");
  }
  return kernel_of(body);
}

bool has_race(const std::vector<Step>& steps) {
  struct Touch {
    unsigned block;
    unsigned thread;
    unsigned phase;
    bool writes;
  };
  std::map<std::pair<unsigned, unsigned>, std::vector<Touch>> by_place;
  unsigned phase = 0;
  for (const Step& step : steps) {
    phase += static_cast<unsigned>(step.after_barrier);
    for (unsigned number = 0; number < grid_blocks * step.threads; ++number) {
      const Touch own{number / step.threads, number % step.threads, phase, step.writes};
      auto& earlier = by_place[{step.shared ? own.block : grid_blocks, step.offset(own.block, own.thread)}];
      for (const Touch& other : earlier) {
        if ((own.writes || other.writes) &&
            (own.block != other.block || (own.phase == other.phase && own.thread != other.thread)))
          return true;
      }
      earlier.push_back(own);
    }
  }
  return false;
}

// The sectors, or the bank conflicts, of the threads in a range.
std::size_t cost_of(const Step& step, unsigned block, unsigned first, unsigned end) {
  std::set<unsigned> sectors;
  std::map<unsigned, std::set<unsigned>> words_by_bank;
  std::size_t passes = 1;
  for (unsigned thread = first; thread < std::min(end, step.threads); ++thread) {
    const unsigned word = step.offset(block, thread) / 4;
    sectors.insert(word / 8);
    words_by_bank[word % 32].insert(word);
    passes = std::max(passes, words_by_bank[word % 32].size());
  }
  return step.shared ? passes - 1 : sectors.size();
}

double total_cost(const std::vector<Step>& steps, bool shared) {
  std::size_t total = 0;
  for (const Step& step : steps) {
    const unsigned together = shared ? 128 / std::max(step.width, 4U) : 32;
    for (unsigned block = 0; block < grid_blocks && step.shared == shared; ++block) {
      for (unsigned first = 0; first < block_threads; first += together)
        total += cost_of(step, block, first, first + together);
    }
  }
  return static_cast<double>(total);
}

fuzz::Outcome run_both_ways(const std::string& text) {
  const sim::Vectors wide = std::exchange(sim::vectors_in_use, sim::Vectors::portable);
  const fuzz::Outcome portable = fuzz::feed_ptx(text);
  sim::vectors_in_use = wide;
  fuzz::Outcome outcome = fuzz::feed_ptx(text);
  REQUIRE(encode(outcome.report) == encode(portable.report));
  REQUIRE(outcome.buffer == portable.buffer);
  return outcome;
}

SLOW_TEST_CASE("random kernels: races and sectors and bank conflicts are those of the definitions") {
  std::mt19937 random(6);
  int racing = 0;
  for (int round = 0; round < 1000; ++round) {
    const std::vector<Step> steps = random_steps(random);
    const SimulatorReport report = run_both_ways(text_of(steps)).report;
    INFO(text_of(steps), describe(report.findings));
    const Counters& totals = report.profile.totals;
    REQUIRE(totals[Counter::global_load_sectors] + totals[Counter::global_store_sectors] ==
            total_cost(steps, false));
    REQUIRE(totals[Counter::shared_bank_conflicts] == total_cost(steps, true));
    REQUIRE(has_race(steps) == !report.findings.empty());
    racing += static_cast<int>(!report.findings.empty());
  }
  CHECK(racing > 200);
  CHECK(racing < 800);
}

TEST_CASE("random kernels: vector arithmetic gives the portable code's bits") {
  SKIP_UNLESS(sim::vectors_in_use != sim::Vectors::portable, "this processor has only the portable code");
  const Words forms = {"add.f32 2",      "sub.f32 2",  "mul.f32 2",        "div.rn.f32 2",   "fma.rn.f32 3",
                       "add.f64 2",      "sub.f64 2",  "mul.f64 2",        "div.rn.f64 2",   "fma.rn.f64 3",
                       "add.s64 2",      "sub.s32 2",  "mad.lo.s16 3",     "mad.wide.s32 3", "min.s32 2",
                       "max.u64 2",      "neg.s64 1",  "and.b64 2",        "or.b32 2",       "xor.b64 2",
                       "not.b32 1",      "shl.b64 2",  "shr.s32 2",        "shr.u64 2",      "setp.lt.s32 2",
                       "setp.gtu.f32 2", "selp.b64 3", "cvt.rn.f32.s32 1", "cvt.s64.s32 1"};
  // Zeros, infinities, subnormal numbers and NaNs of both widths, which each lane combines in its own way.
  const std::string edges =
      ".const .align 8 .b64 edges[8] = {0, 0x8000000080000000, 0x7FF000007F800000, 0xFFF00000FF800001, "
      "0x7FF800007FC00123, 0x0000000100000021, 0x3FF123453F812345, 0xFFFFFFFFFFFFFFFF};\n";
  for (const std::string& form : forms) {
    std::string body;
    std::string instruction = form.substr(0, form.size() - 1) + "%rd5";
    for (int source = 1; source <= form.back() - '0'; ++source) {
      body += fmt::format(
          "mad.lo.u32 %r1, %r0, {0}, 0; bfe.u32 %r1, %r1, {1}, 3; mad.wide.u32 %rd{2}, %r1, 8, edges; "
          "ld.const.b64 %rd{2}, [%rd{2}];\n",
          source == 3 ? 37 : 1, source == 1 ? 0 : 3, source);
      instruction += fmt::format(", %rd{}", source);
    }
    body += instruction + "; mad.wide.u32 %rd6, %r0, 8, %rd0; st.global.b64 [%rd6], %rd5;";
    INFO(form);
    const SimulatorReport report = run_both_ways(edges + kernel_of(body)).report;
    CHECK_MESSAGE(report.findings.empty(), describe(report.findings));
    CHECK(report.profile.totals[Counter::global_store_bytes] == 8 * grid_blocks * block_threads);
  }
}

}  // namespace
}  // namespace warpgrade::testing
