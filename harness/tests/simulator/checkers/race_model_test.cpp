// The race checker against race_model.hpp, on seeded random kernels with barriers, fences and flags.
#include "tests/simulator/checkers/race_model.hpp"

#include <bit>
#include <random>

#include "simulator/checkers/races/clock.hpp"
#include "tests/support/testing.hpp"
#include "tools/fuzz/fake_program.hpp"

namespace warpgrade::testing::race_model {
namespace {

// Writes kernels that are nearly right: between two accesses stands a way to order them, with a few slips.
class Generator {
 public:
  std::vector<Step> kernel() {
    steps_.clear();
    shared_ = one_in(3);
    Step access = random_access();
    for (unsigned more = pick({1, 1, 2, 3}); more > 0; --more) {
      steps_.push_back(access);
      const Step next = random_access();
      order(access.by, next.by);
      if (one_in(4)) order(access.by, next.by);
      access = next;
    }
    steps_.push_back(access);
    return steps_;
  }

 private:
  bool one_in(unsigned count) { return random_() % count == 0; }
  unsigned pick(std::initializer_list<unsigned> values) { return values.begin()[random_() % values.size()]; }
  std::uint32_t some_lanes() { return pick({~0U, ~0U, ~0U, 0xFFFF, 0xFF00FF00, 0x55555555, 1, 2}); }
  Threads some_threads() { return {pick({1, 1, 2, 2, 4, 8, 8, 32, 3, 7, 0x38, 0x3F}), some_lanes()}; }
  Threads mostly(Threads right) { return one_in(8) ? some_threads() : right; }

  Step random_access() {
    Step step{static_cast<Action>(pick({0, 0, 1, 1, 2})), some_threads(), one_in(4)};
    step.shared = shared_;
    step.width = step.action == Action::update ? 4 : pick({1, 2, 4, 4, 4, 8, 16});
    step.shift = pick({0, 0, 0, 1, 3, 16});
    if (step.action == Action::store && !one_in(10)) {
      step.period = std::has_single_bit(step.by.warps) ? 32 : threads;
      step.stride = step.width <= 2 ? pick({1, 2}) : 1;
    } else {
      step.period = pick({32, 32, 16, 5, threads});
      step.stride = pick({1, 1, 1, 0, 2, 9});
    }
    return step;
  }

  void order(Threads from, Threads to) {
    const unsigned way = pick({0, 1, 2, 3, 3, 3, 4});
    if (way == 0) steps_.push_back({Action::barrier});
    if (way == 1) steps_.push_back({Action::syncwarp, mostly({0x3F, from.lanes | to.lanes})});
    if (way == 2) {
      // The same warps in both blocks, as they share the count.
      const std::uint32_t warps = mostly({from.warps | to.warps}).warps;
      Step barrier{Action::named_barrier, {((warps | warps >> 3) & 7) * 9}};
      barrier.arriving = one_in(2) ? pick({1, 2, 4}) * 9 : 0;
      steps_.push_back(barrier);
    }
    if (way == 3) hand_over(from, to);
    if (way != 4) return;
    const Threads relay{pick({1, 4, 16})};
    hand_over(from, relay);
    hand_over(relay, to);
  }

  void hand_over(Threads from, Threads to) {
    if (one_in(3)) {
      if (one_in(2)) steps_.push_back({Action::fence, mostly(from), one_in(6)});
      steps_.push_back({one_in(2) ? Action::barrier : Action::syncwarp});
      from = {from.warps & -from.warps, 1};
    }
    if (!one_in(3)) steps_.push_back({Action::fence, mostly(from), one_in(6)});
    const auto signal = static_cast<unsigned>(steps_.size());
    steps_.push_back(
        {Action::signal, mostly(from), one_in(12), static_cast<Semantics>(pick({0, 0, 1})), signal});
    const auto semantics = static_cast<Semantics>(pick({0, 0, 1, 2}));
    // The checker forgets an atomic write once a thread has read it, so only the first block's scope would
    // count.
    const Threads waiting{mostly(to).warps};
    const bool may_be_narrow = semantics != Semantics::legacy && waiting.warps != 0x3F;
    steps_.push_back({Action::wait, waiting, may_be_narrow && one_in(10), semantics, signal});
    if (!one_in(4)) steps_.push_back({Action::fence, mostly(to), one_in(6)});
    if (one_in(4)) steps_.push_back({Action::barrier});
  }

  std::mt19937 random_{16};
  std::vector<Step> steps_;
  bool shared_ = false;
};

std::string access_text(const Step& step, const char* scope) {
  const char* space = step.shared ? "shared" : "global";
  const std::string type = step.width == 16 ? "v2.b64" : fmt::format("b{}", 8 * step.width);
  const std::string address = fmt::format(
      "rem.u32 %r1, %r0, {}; mad.lo.u32 %r1, %r1, {}, {}; and.b32 %r1, %r1, {}; mad.wide.u32 %rd1, %r1, 1, "
      "{};",
      step.period, step.stride * step.width, step.shift * step.width, data_bytes - 1,
      step.shared ? "tile" : "%rd0");
  if (step.action == Action::update)
    return address + fmt::format("@%p red.{}.{}.add.u32 [%rd1], 1;", scope, space);
  if (step.action == Action::store)
    return address +
           fmt::format("@%p st.{}.{} [%rd1], {};", space, type, step.width == 16 ? "{%r0, %r0}" : "%r0");
  return address +
         fmt::format("@%p ld.{}.{} {}, [%rd1];", space, type, step.width == 16 ? "{%rd2, %rd3}" : "%rd2");
}

// `number` tells its labels from those of other steps, and `barrier` its named barrier.
std::string step_text(const std::vector<Step>& steps, unsigned number, unsigned& barrier) {
  const Step& step = steps[number];
  const char* scope = step.block_scope ? "cta" : "gpu";
  const bool orders = step.semantics == Semantics::ordering;
  const unsigned flag = data_bytes + 4 * step.signal;
  const Threads senders = steps[step.signal].by;
  switch (step.action) {
    case Action::barrier: return "bar.sync 0;";
    case Action::named_barrier:
      return fmt::format(
          "shr.u32 %r1, {0}, %r3; and.b32 %r1, %r1, 1; setp.ne.and.u32 %q, %r1, 0, %p; @%q bar.arrive {1}, "
          "{2};"
          "setp.eq.and.u32 %q, %r1, 0, %p; @%q bar.sync {1}, {2};",
          step.arriving, ++barrier, 16 * std::popcount(step.by.warps));
    case Action::syncwarp: return fmt::format("@%p bar.warp.sync {};", step.by.lanes);
    case Action::fence: return fmt::format("@%p fence.acq_rel.{};", scope);
    case Action::signal:
      return fmt::format("@%p red.{}.{}.global.add.u32 [%rd0+{}], 1;", orders ? "release" : "relaxed", scope,
                         flag);
    case Action::wait:
      return fmt::format(
          "@!%p bra done{0}; wait{0}: ld.{1}.global.u32 %r1, [%rd0+{2}]; setp.ne.u32 %q, %r1, {3}; "
          "@%q bra wait{0}; done{0}:",
          number,
          step.semantics == Semantics::legacy ? "volatile"
                                              : fmt::format("{}.{}", orders ? "acquire" : "relaxed", scope),
          flag, std::popcount(senders.warps) * std::popcount(senders.lanes));
    default: return access_text(step, scope);
  }
}

// Each step has a line of its own.
std::string kernel_text(const std::vector<Step>& steps) {
  std::string text = R"(.file 1 "k.cu"
.entry k(.param .u64 data) {
  .reg .pred %p, %q; .reg .b32 %r<4>; .reg .b64 %rd<4>; .shared .align 16 .b8 tile[1024];
  ld.param.u64 %rd0, [data]; mad.lo.u32 %r0, %ctaid.x, %ntid.x, %tid.x; shr.u32 %r3, %r0, 5;
)";
  unsigned barrier = 0;
  for (unsigned number = 0; number < steps.size(); ++number) {
    text += fmt::format(
        ".loc 1 {} 1\nshr.u32 %r1, {}, %r3; shr.u32 %r2, {}, %laneid; and.b32 %r2, %r1, %r2; and.b32 %r2, "
        "%r2, 1; "
        "setp.ne.u32 %p, %r2, 0;\n{}\n",
        number + 1, steps[number].by.warps, steps[number].by.lanes, step_text(steps, number, barrier));
  }
  return text + "ret; }";
}

std::vector<Finding> findings_for(const std::string& text) {
  fuzz::FakeProgram program;
  const fuzz::Word image = program.register_fat_binary(fuzz::wrap_ptx(text));
  constexpr fuzz::Word bytes = 2 * data_bytes;
  const fuzz::Word buffer = program.create("cudaMalloc", bytes);
  program.call("cudaMemset", {buffer, 0, bytes});
  program.launch(program.register_kernel(image, "k"), blocks, block_threads, {buffer});
  return program.finish().findings;
}

SLOW_TEST_CASE("race model: the checker finds a race if and only if the model does") {
  Generator generator;
  constexpr int rounds = 500;
  int racing = 0;
  int saved_by_custom = 0;
  for (int round = 0; round < rounds; ++round) {
    const std::vector<Step> steps = generator.kernel();
    const std::string text = kernel_text(steps);
    const std::vector<Finding> findings = findings_for(text);
    INFO(round, "\n", text, describe(findings));
    const auto races = racing_steps(steps, Rules::customary);
    const auto strict_races = racing_steps(steps, Rules::strict);
    REQUIRE(std::ranges::includes(strict_races, races));
    REQUIRE(findings.empty() == races.empty());
    for (const Finding& finding : findings) {
      REQUIRE(finding.related.size() == 1);
      const auto [earlier, later] = std::minmax(finding.line, finding.related[0].line);
      REQUIRE(races.contains({earlier - 1, later - 1}));
    }
    racing += static_cast<int>(!races.empty());
    saved_by_custom += static_cast<int>(races.empty() && !strict_races.empty());
  }
  CHECK(racing > rounds / 4);
  CHECK(racing < rounds * 3 / 4);
  CHECK(saved_by_custom > 0);
}

TEST_CASE("race model: joined clocks hold the latest time of every thread") {
  using sim::races::Clock;
  using sim::races::Tick;
  constexpr unsigned warps = 24;
  const auto block_of = [](unsigned warp) { return std::uint64_t{warp / 4} * 0x123456789; };
  std::mt19937 random(17);
  std::vector<std::pair<Clock, std::array<Tick, warps>>> clocks(12);
  for (Tick round = 1; round < 3000; ++round) {
    auto& [clock, latest] = clocks[random() % clocks.size()];
    const auto [other, other_latest] = clocks[random() % clocks.size()];
    if (round % 20 == 0) std::tie(clock, latest) = std::pair(Clock{}, std::array<Tick, warps>{});
    if (const unsigned warp = random() % warps; round % 2 == 0) {
      const Tick tick = 1 + random() % round;
      clock.join(Clock::of_warp(block_of(warp), warp % 4, {0, tick}));
      latest[warp] = std::max(latest[warp], tick);
    } else {
      clock.join(other);
      for (unsigned each = 0; each < warps; ++each) latest[each] = std::max(latest[each], other_latest[each]);
    }
    for (unsigned warp = 0; warp < warps; ++warp) {
      REQUIRE(clock.covered_lanes(block_of(warp), warp % 4, latest[warp]) == 0);
      REQUIRE(clock.covered_lanes(block_of(warp), warp % 4, latest[warp] - 1) == (latest[warp] > 0 ? 2 : 0));
    }
  }
}

}  // namespace
}  // namespace warpgrade::testing::race_model
