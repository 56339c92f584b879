#include "simulator/sampling/launch_sample.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "simulator/sampling/data_dependence.hpp"

namespace warpgrade::sim {
namespace {

constexpr std::uint64_t spread_for_checks = 64;
constexpr std::uint64_t spread_for_estimate = 16;
constexpr std::uint64_t largest_spread = 1024;
// A sample may take this many allowances if its blocks are large or differ.
constexpr std::uint64_t stretch = 6;
// Standard errors: one that is worth more blocks, and one that is too large to trust.
constexpr double improvable_error = 0.03;
constexpr double untrusted_error = 0.15;

}  // namespace

void LaunchSample::skip_all(Launch& launch) {
  run_blocks(launch, {}, Stage::sample);
}

void LaunchSample::on_commit(Launch& launch, std::uint64_t blocks_done) {
  if (blocks_done <= blocks_done_) {  // the launch has started over
    stage_ = Stage::first_blocks;
    work_done_ = 0;
  }
  blocks_done_ = blocks_done;
  const std::uint64_t own_work =
      launch.work.instructions - std::exchange(work_done_, launch.work.instructions);
  quiet_waits_ = 0;
  if (blocks_done == launch.operation.grid.volume()) {
    stage_ = Stage::rest;
  } else if (stage_ == Stage::first_blocks) {
    first_blocks_ = blocks_done;
    first_work_ = work_done_;
    // The blocks of a cooperative launch all wait for each other.
    if (work_done_ >= plan_.trial && launch.grid_workspace == 0 &&
        projected_work(launch) > most_whole_work(launch))
      choose_sample(launch);
  } else if (!waiting_.empty()) {
    work_[waiting_.front()] = own_work;
    waiting_.pop_front();
    if (waiting_.empty() && knows_first_blocks_) review_sample(launch);
  }
}

void LaunchSample::on_suspend(const Launch& launch) {
  constexpr std::uint64_t most_quiet_waits = 4 * largest_spread;
  knows_first_blocks_ &= stage_ != Stage::first_blocks;
  if (!has_skipped()) return;
  if (std::exchange(stores_seen_, launch.work.stores) != launch.work.stores) quiet_waits_ = 0;
  if (++quiet_waits_ < most_quiet_waits) return;
  stage_ = Stage::stuck;
  throw KernelAborted{};
}

bool LaunchSample::is_filling(const Launch& launch) const {
  constexpr std::uint64_t most_work_for_a_sector = 64;
  return plan_.whole_if_filling > 0 &&
         launch.work.instructions <= most_work_for_a_sector * launch.work.global_sectors;
}

double LaunchSample::most_whole_work(const Launch& launch) const {
  return static_cast<double>(std::max(plan_.whole, is_filling(launch) ? plan_.whole_if_filling : 0));
}

// Half of the budget that is left is kept, as later blocks may be larger.
std::uint64_t LaunchSample::affordable_blocks(std::uint64_t allowance, double block_work) const {
  const std::uint64_t left = plan_.budget - std::min(plan_.budget, work_done_);
  return static_cast<std::uint64_t>(static_cast<double>(std::min(allowance, left / 2)) /
                                    std::max(block_work, 1.0));
}

void LaunchSample::choose_sample(Launch& launch) {
  launch.run_in_order();  // if blocks run at once, this starts the launch over
  const Dim3& grid = launch.operation.grid;
  const double block_work = static_cast<double>(first_work_) / static_cast<double>(first_blocks_);
  const std::uint64_t most_spread = plan_.is_for_estimate ? spread_for_estimate : spread_for_checks;
  const std::uint64_t usual = affordable_blocks(plan_.allowance, block_work);
  // A block that looks back at the ones before it can only run after them.
  if (data_dependence(launch.device, launch.kernel).polls) {
    BlockNumbers next(std::min({usual, spread_for_checks, grid.volume() - first_blocks_}));
    std::iota(next.begin(), next.end(), first_blocks_);
    spread_.insert(next.begin(), next.end());
    return run_blocks(launch, next, Stage::larger_sample);
  }
  BlockNumbers blocks = plan_.is_for_estimate ? middle_blocks(grid) : edge_blocks(grid);
  if (plan_.is_for_estimate) blocks.insert(blocks.begin() + 1, grid.volume() - 1);
  std::erase_if(blocks, [&](std::uint64_t block) { return block < first_blocks_; });
  // However large it is, the last block is checked if the budget allows.
  const std::uint64_t most = std::max(
      affordable_blocks(stretch * plan_.allowance, block_work),
      plan_.is_for_estimate ? 0 : std::min<std::uint64_t>(1, affordable_blocks(plan_.budget, block_work)));
  blocks.resize(std::min<std::uint64_t>(blocks.size(), most));
  const BlockNumbers spread = spread_blocks(first_blocks_, grid.volume(), std::min(usual, most_spread));
  spread_.insert(spread.begin(), spread.end());
  blocks.insert(blocks.end(), spread.begin(), spread.end());
  run_blocks(launch, blocks, Stage::sample);
}

void LaunchSample::review_sample(Launch& launch) {
  const std::uint64_t all = launch.operation.grid.volume();
  const MeanWork found = spread_work();
  if (projected_work(launch) <= static_cast<double>(std::max(plan_.whole, plan_.allowance))) {
    // The first blocks were larger than the others, or the launch is hardly larger than its sample.
    BlockNumbers rest(all - first_blocks_);
    std::iota(rest.begin(), rest.end(), first_blocks_);
    run_blocks(launch, rest, Stage::rest);
  } else if (stage_ == Stage::sample && found.error > improvable_error) {
    const BlockNumbers spread =
        spread_blocks(first_blocks_, all,
                      std::min(affordable_blocks(stretch * plan_.allowance, found.mean), largest_spread));
    spread_.insert(spread.begin(), spread.end());
    run_blocks(launch, spread, Stage::larger_sample);
  }
}

void LaunchSample::run_blocks(Launch& launch, const BlockNumbers& blocks, Stage stage) {
  BlockNumbers fresh = blocks;
  std::ranges::sort(fresh);
  fresh.erase(std::unique(fresh.begin(), fresh.end()), fresh.end());
  std::erase_if(fresh, [&](std::uint64_t block) { return work_.contains(block); });
  stage_ = stage;
  if (stage != Stage::rest) waiting_.assign(fresh.begin(), fresh.end());
  launch.run_only(std::move(fresh));
}

// The first blocks have no say in the mean unless nothing else has run, but they do show how blocks differ.
MeanWork LaunchSample::spread_work() const {
  std::map<std::uint64_t, std::uint64_t> fair;
  for (const auto& block : work_) {
    if (spread_.empty() || spread_.contains(block.first)) fair.insert(block);
  }
  const std::uint64_t first = first_work_ / std::max<std::uint64_t>(first_blocks_, 1);
  if (fair.empty())
    return {static_cast<double>(first_work_) / std::max(static_cast<double>(first_blocks_), 1.0)};
  const double mean = mean_work(fair).mean;
  fair.emplace(0, first);
  return {mean, mean_work(fair).error};
}

bool LaunchSample::is_uneven() const {
  return has_skipped() && spread_work().error > untrusted_error;
}

double LaunchSample::projected_work(const Launch& launch) const {
  return static_cast<double>(work_done_) +
         spread_work().mean * static_cast<double>(launch.operation.grid.volume() - blocks_done_);
}

}  // namespace warpgrade::sim
