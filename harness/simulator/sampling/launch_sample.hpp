// Decides, block by block, whether a launch runs whole or which of its blocks stand for it. Blocks may run in
// any order on a GPU, so whatever goes wrong in a sample can go wrong there too.
#pragma once

#include <deque>
#include <set>

#include "simulator/machine/launch.hpp"
#include "simulator/sampling/block_choice.hpp"

namespace warpgrade::sim {

// All in warp instructions.
struct SamplePlan {
  std::uint64_t budget = 0;     // that is left of the run's
  std::uint64_t whole = 0;      // a launch that takes no more runs whole
  std::uint64_t trial = 0;      // the work of first blocks from which that is judged
  std::uint64_t allowance = 0;  // for a sample
  bool is_for_estimate = false;
  std::uint64_t whole_if_filling = 0;  // replaces `whole` if the launch does little but store
};

class LaunchSample {
 public:
  // These two are for observers of LaunchStart.
  void start(const SamplePlan& plan) { plan_ = plan; }
  void skip_all(Launch& launch);

  void on_commit(Launch& launch, std::uint64_t blocks_done);
  // Throws KernelAborted once the blocks that run seem to wait for one that was skipped.
  void on_suspend(const Launch& launch);

  std::uint64_t blocks_done() const { return blocks_done_; }
  bool has_skipped() const { return stage_ != Stage::first_blocks && stage_ != Stage::rest; }
  bool is_stuck() const { return stage_ == Stage::stuck; }
  bool is_uneven() const;
  bool is_filling(const Launch& launch) const;
  // The instructions that the whole grid would take.
  double projected_work(const Launch& launch) const;

 private:
  enum class Stage : std::uint8_t { first_blocks, sample, larger_sample, rest, stuck };

  double most_whole_work(const Launch& launch) const;
  std::uint64_t affordable_blocks(std::uint64_t allowance, double block_work) const;
  void choose_sample(Launch& launch);
  void review_sample(Launch& launch);
  void run_blocks(Launch& launch, const BlockNumbers& blocks, Stage stage);
  MeanWork spread_work() const;

  SamplePlan plan_;
  Stage stage_ = Stage::first_blocks;
  std::uint64_t blocks_done_ = 0;
  std::uint64_t work_done_ = 0;
  std::uint64_t first_blocks_ = 0;  // that ran before the sample
  std::uint64_t first_work_ = 0;
  std::deque<std::uint64_t> waiting_;
  std::set<std::uint64_t> spread_;               // those of the chosen blocks that are a fair sample
  std::map<std::uint64_t, std::uint64_t> work_;  // of each chosen block that has run
  bool knows_first_blocks_ = true;               // once one has waited, later ones may have started beside it
  std::uint64_t quiet_waits_ = 0;
  std::uint64_t stores_seen_ = 0;
};

}  // namespace warpgrade::sim
