#include "judge/estimate/explanation.hpp"

#include <fmt/format.h>

#include "system/text/strings.hpp"

namespace warpgrade {

std::string describe_resource(Resource resource) {
  switch (resource) {
    case Resource::dram: return "DRAM bandwidth";
    case Resource::l2_cache: return "L2 cache bandwidth";
    case Resource::l1_cache: return "L1 cache throughput";
    case Resource::host_link: return "the link to host memory";
    case Resource::constant_cache: return "the constant cache";
    case Resource::issue_slots: return "instruction issue";
    case Resource::fp32: return "single-precision arithmetic";
    case Resource::integer: return "integer arithmetic";
    case Resource::fp64: return "double-precision arithmetic";
    case Resource::special_functions: return "special functions and division";
    case Resource::tensor_cores: return "the tensor cores";
    case Resource::shared_memory: return "shared memory bandwidth";
    case Resource::global_atomics: return "global atomics";
    case Resource::shared_atomics: return "shared atomics";
    case Resource::latency: return "latency";
    case Resource::block_starts: return "the rate at which blocks start";
    case Resource::launch_overhead: break;
  }
  return "launch overhead";
}

SpeedAdvice describe_change(const WhatIf& what_if) {
  const auto advice = [&](const char* change, std::string observation, const char* remedy) {
    return SpeedAdvice{change, what_if.file, what_if.line, std::move(observation), remedy};
  };
  const double figure = what_if.figure;
  const std::string number = rough_number(figure);
  switch (what_if.change) {
    case Change::coalesce:
      return advice("coalesce", fmt::format("uses {:.0f} of every 32 bytes that it loads", figure),
                    "coalesced");
    case Change::coalesce_stores:
      return advice("coalesce-stores",
                    fmt::format("fills {:.0f} of every 32 bytes that it stores to", figure), "coalesced");
    case Change::avoid_bank_conflicts:
      return advice("avoid-bank-conflicts",
                    fmt::format("makes {:.2g} passes over shared memory where 1 would do", figure),
                    "without bank conflicts");
    case Change::spread_atomics:
      return advice("spread-atomics", fmt::format("updates one address {} times with atomics", number),
                    "with partial results for each block");
    case Change::single_precision:
      return advice("single-precision",
                    fmt::format("does {:.0f}% of its arithmetic in double precision", 100 * figure),
                    "in single precision");
    case Change::avoid_divergence:
      return advice("avoid-divergence", fmt::format("runs with {:.2g} of a warp's 32 threads", figure),
                    "with full warps");
    case Change::keep_in_registers:
      return advice("keep-in-registers",
                    fmt::format("moves {} MB of local memory", rough_number(figure / 1e6)), "in registers");
    case Change::larger_blocks:
      return advice("larger-blocks", "has blocks of " + count_of(static_cast<std::size_t>(figure), "thread"),
                    "with larger blocks");
    case Change::more_blocks:
      return advice("more-blocks", "has only " + count_of(static_cast<std::size_t>(figure), "block"),
                    "with enough blocks to fill the GPU");
    case Change::raise_occupancy: break;
  }
  return advice("raise-occupancy", fmt::format("has an occupancy of {:.0f}%", 100 * figure),
                "at full occupancy");
}

std::string_view describe_doubt(EstimateDoubt doubt) {
  switch (doubt) {
    case EstimateDoubt::uneven_blocks:
      return "the blocks differ too much in their work for a sample to show it";
    case EstimateDoubt::skipped_input:
      return "the work depends on results of an earlier launch, of which only a sample ran";
    case EstimateDoubt::waiting_blocks: return "blocks wait for others that are not in the sample";
    case EstimateDoubt::unfinished:
      return "the program stopped or failed, so launches are missing if any were still to come";
    case EstimateDoubt::extrapolated:
      return "even one block is too long to simulate, so it is extrapolated from smaller sizes";
    case EstimateDoubt::implausible: break;
  }
  return "it is less than the GPU needs for this case's work, so some of that is probably not done";
}

}  // namespace warpgrade
