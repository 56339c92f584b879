#include <random>

#include "simulator/profiler/array_use.hpp"
#include "simulator/profiler/cubin.hpp"
#include "simulator/profiler/request_shape.hpp"
#include "simulator/profiler/reuse.hpp"
#include "simulator/profiler/schedule.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

using sim::BankUse;
using sim::MachineInstruction;
using sim::MachineRole;

sim::Offsets offsets_by_lane(const std::function<unsigned(unsigned)>& offset) {
  sim::Offsets offsets{};
  for (unsigned lane = 0; lane < 32; ++lane) offsets[lane] = offset(lane);
  return offsets;
}

TEST_CASE("profiler: passes through the banks are the cycles that a GPU takes") {
  struct Pattern {
    unsigned (*element)(unsigned);
    std::array<unsigned, 3> loads;  // of 4, 8 and 16 bytes
    unsigned atomics;
  };
  const std::vector<Pattern> measured = {
      {[](unsigned) { return 0U; }, {1, 1, 2}, 32},
      {[](unsigned lane) { return lane; }, {1, 2, 4}, 1},
      {[](unsigned lane) { return lane / 2; }, {1, 1, 2}, 2},
      {[](unsigned lane) { return lane / 16 * 64; }, {2, 2, 2}, 32},
      {[](unsigned lane) { return lane % 2; }, {1, 1, 2}, 16},
      {[](unsigned lane) { return lane % 4; }, {1, 2, 4}, 8},
      {[](unsigned lane) { return lane * 8; }, {8, 16, 32}, 8},
  };
  for (const Pattern& pattern : measured) {
    const auto passes = [&](unsigned width, BankUse use) {
      const sim::Offsets offsets =
          offsets_by_lane([&](unsigned lane) { return width * pattern.element(lane); });
      return sim::count_bank_passes(offsets, sim::all_lanes, width, use).taken;
    };
    for (unsigned size = 0; size < 3; ++size)
      CHECK(passes(4 << size, BankUse::shared_load) == pattern.loads[size]);
    CHECK(passes(4, BankUse::atomic) == pattern.atomics);
  }
}

TEST_CASE("profiler: only a gather is irregular") {
  CHECK_FALSE(
      sim::is_irregular(offsets_by_lane([](unsigned lane) { return lane / 4 * 8192 + lane % 4 * 4; }), ~0U));
  CHECK(sim::is_irregular(offsets_by_lane([](unsigned lane) { return lane * lane * 52; }), ~0U));
}

TEST_CASE("profiler: distances of reuse are those of a stack of lines") {
  std::mt19937 engine(1);
  for (const unsigned lines : {1, 3, 50, 400}) {
    sim::ReuseTrace trace;
    sim::ReuseTally tally;
    std::vector<std::uint32_t> stack;
    std::array<double, reuse_buckets> expected{};
    for (int request = 0; request < 1500; ++request) {
      const std::uint32_t offset = engine() % lines * 128;
      trace.add(0, tally, {&offset, 1});
      if (engine() % 100 == 0) trace.replay();
      if (const auto found = std::ranges::find(stack, offset); found != stack.end()) {
        ++expected[std::bit_width(static_cast<unsigned>(found - stack.begin()) / 2)];
        stack.erase(found);
      }
      stack.insert(stack.begin(), offset);
    }
    trace.replay();
    CHECK(tally.reuse == expected);
    CHECK(tally.new_sectors == stack.size());
    CHECK(trace.bursts(1)[0].size() == stack.size());
  }
}

TEST_CASE("profiler: warps that read the same data do so side by side, and all wait for it") {
  sim::ReuseTrace trace;
  sim::ReuseTally tally;
  for (unsigned warp = 0; warp < 4; ++warp) {
    for (std::uint32_t offset = 0; offset < 100 * 128; offset += 128) trace.add(warp, tally, {&offset, 1});
  }
  trace.replay();
  CHECK(tally.new_sectors == 100);
  CHECK(tally.reuse[1] + tally.reuse[2] == 300);  // within a turn of eight requests
  CHECK(tally.cold_requests == 400);
}

TEST_CASE("profiler: updates of one address are scaled up only if all blocks make them") {
  sim::ArrayObservation total({});
  sim::ArrayObservation rows({});
  for (const std::uint32_t block : {0, 500, 501, 999}) {
    CHECK(total.note_atomics(block, std::vector<std::uint32_t>(32, 0), false) == 32);
    rows.note_atomics(block, std::vector<std::uint32_t>(32, 4096 * block), false);
  }
  CHECK(total.conclude({1000}, 250).busiest_address_updates == 32000);
  CHECK(rows.conclude({1000}, 250).busiest_address_updates == 32);
}

TEST_CASE("profiler: narrow blocks share bursts by the average, wherever the sample falls") {
  for (const std::uint32_t first : {8, 11}) {
    sim::ArrayObservation array({});
    for (const std::uint32_t block : {first, first + 1}) {
      array.note_access(block, 16 * block, 16 * block + 16);
      array.note_bursts(block, {block / 4});
    }
    CHECK(array.conclude({100}, 50).overlap[0] == 0.75);
  }
}

TEST_CASE("profiler: machine instructions are read as the disassembler reads them") {
  // LDS.64, LDG.E.U8 with its result on scoreboard 2, and one backward branch for Turing and for Hopper.
  CHECK(sim::decode_machine_instruction(0x00000000041c7984, 0x000fe80000000a00, 0, 90).width == 8);
  const MachineInstruction load =
      sim::decode_machine_instruction(0x0000000410127981, 0x0000a2000c1e1100, 0, 90);
  CHECK(load.role == MachineRole::global_load);
  CHECK(load.width == 1);
  CHECK(load.result_scoreboard == 2);
  CHECK(sim::decode_machine_instruction(0xfffff9d000008947, 0x000fea000383ffff, 0xcc, 75).target == 0x6a);
  const MachineInstruction branch =
      sim::decode_machine_instruction(0xfffffffc00148947, 0x000fec000383ffff, 0x5a, 90);
  CHECK(branch.target == 0x20);
  CHECK(branch.is_predicated);
}

MachineInstruction fma_of_line(unsigned line) {
  return {.opcode = 0x23, .pipeline = Pipeline::fp32, .stall = 4, .ptx_line = line};
}

MachineInstruction branch_of_line(unsigned line, std::size_t target) {
  return {.opcode = 0x147,
          .role = MachineRole::branch,
          .is_predicated = true,
          .target = target,
          .ptx_line = line};
}

TEST_CASE(
    "profiler: an unrolled loop gets the runs, and neither its remainder nor what was moved out of it") {
  const std::vector code = {fma_of_line(3),       fma_of_line(3),  // moved out
                            fma_of_line(2),       fma_of_line(2), fma_of_line(2),       fma_of_line(2),
                            branch_of_line(4, 2), fma_of_line(2), branch_of_line(4, 7),  // the remainder
                            fma_of_line(5)};
  sim::PtxRunsByLine ptx = {{2, {4000}}, {3, {4000}}, {4, {1000}}, {5, {10}}};
  std::vector<double> counts;
  for (const sim::MachineRuns& runs : sim::infer_machine_runs(code, 10, ptx)) counts.push_back(runs.count);
  CHECK(counts == std::vector<double>{10, 10, 1000, 1000, 1000, 1000, 1000, 0, 0, 10});
}

TEST_CASE("profiler: loads in flight together cost one wait") {
  const MachineInstruction load{.role = MachineRole::global_load, .result_scoreboard = 1};
  const MachineInstruction use{.awaited_scoreboards = 2};
  const auto waits_in = [](const std::vector<MachineInstruction>& code) {
    double waits = 0;
    for (const sim::MachineDelay& delay :
         sim::schedule_alone(code, std::vector<sim::MachineRuns>(code.size(), {1})))
      waits += delay.waits;
    return waits;
  };
  CHECK(waits_in({load, load, use, use}) == doctest::Approx(1).epsilon(0.01));
  CHECK(waits_in({load, use, load, use}) == doctest::Approx(2).epsilon(0.01));
  CHECK(waits_in({load, use, branch_of_line(1, 1)}) == doctest::Approx(1).epsilon(0.01));
  const MachineInstruction copy{.role = MachineRole::asynchronous_copy};
  CHECK(waits_in({copy, use}) == 0);
  CHECK(waits_in({copy, copy, {.role = MachineRole::copy_wait}}) == doctest::Approx(1).epsilon(0.01));
}

TEST_CASE("profiler: any machine code gives finite counts") {
  std::mt19937_64 engine(2);
  for (int round = 0; round < 300; ++round) {
    std::vector<MachineInstruction> code;
    sim::PtxRunsByLine ptx;
    for (std::size_t count = 1 + engine() % 60; code.size() < count;) {
      MachineInstruction& at =
          code.emplace_back(sim::decode_machine_instruction(engine(), engine(), code.size(), 90));
      if (engine() % 3 == 0)
        at.role = static_cast<MachineRole>(static_cast<int>(MachineRole::branch) + engine() % 4);
      at.target = engine() % (count + 2);
      at.ptx_line = engine() % 12;
      ptx[engine() % 12] = {static_cast<double>(engine() % 1000),
                            static_cast<sim::PtxRuns::Form>(engine() % 5)};
    }
    const std::vector<sim::MachineRuns> runs =
        sim::infer_machine_runs(code, static_cast<double>(round % 3), ptx);
    double sum = 0;
    for (const sim::MachineDelay& delay : sim::schedule_alone(code, runs)) sum += delay.cycles + delay.waits;
    CHECK(sum >= 0);
    CHECK(sum < 1e9);
  }
}

SLOW_TEST_CASE("profiler: a cubin gives registers and lines, and damage to it does no harm") {
  const TempFolder folder;
  write_file(folder.path() / "k.cu",
             "extern \"C\" __global__ void k(float* x) {\n"
             "  __shared__ float s[64];\n"
             "  s[threadIdx.x] = x[threadIdx.x];\n"
             "  __syncthreads();\n"
             "  x[threadIdx.x] = s[63 - threadIdx.x];\n"
             "}\n");
  for (const unsigned architecture : {75, 90}) {
    REQUIRE(execute({machine().toolkit.nvcc, fmt::format("-arch=sm_{}", architecture), "-lineinfo", "-cubin",
                     "k.cu"},
                    folder.path())
                .succeeded());
    const std::string bytes = read_file(folder.path() / "k.cubin");
    const sim::MachineFunction function = sim::read_cubin(bytes, architecture).at("k");
    CHECK(function.shared_bytes == 256);
    CHECK(function.registers >= 4);
    CHECK(function.registers <= 24);
    std::vector<unsigned> lines;
    for (const MachineInstruction& at : function.code) {
      if (at.pipeline == Pipeline::memory || at.role == MachineRole::barrier) lines.push_back(at.ptx_line);
    }
    CHECK(lines.size() == 5);
    CHECK(std::ranges::adjacent_find(lines, std::greater_equal()) == lines.end());
    std::mt19937 engine(architecture);
    for (int round = 0; round < 300; ++round) {
      std::string damaged = bytes.substr(0, round % 10 == 0 ? engine() % bytes.size() + 1 : bytes.size());
      for (int change = 0; change < 20; ++change)
        damaged[engine() % damaged.size()] = static_cast<char>(engine());
      CHECK(sim::read_cubin(damaged, architecture).size() <= 2);
    }
  }
}

}  // namespace
}  // namespace warpgrade::testing
