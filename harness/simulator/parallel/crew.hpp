// One try at running a launch's blocks at once. Each thread takes a batch of consecutive blocks at a time,
// and whoever finishes the oldest batch commits all that are ready. Threads join only once there has been
// enough work to pay for them.
#pragma once

#include <condition_variable>
#include <thread>

#include "simulator/machine/launch.hpp"
#include "simulator/parallel/monitor.hpp"

namespace warpgrade::sim {

class Crew {
 public:
  enum class Ending : std::uint8_t { finished, needs_closer_watch, needs_order };

  Crew(Launch& launch, Watches& watches);

  // Unless it has finished, only memory has changed, which `watches` can undo.
  Ending run();

 private:
  struct Batch {
    struct BlockDone {
      WorkDone work;
      std::size_t atomics_end;
    };

    std::uint64_t first = 0;
    std::uint64_t end = 0;
    std::vector<BlockDone> blocks;  // that have finished and are not committed
    DeferredAtomics atomics;
    std::string printed;
  };

  struct Member {
    explicit Member(Crew& crew);

    Tally tally;
    std::uint64_t instructions_left = 0;  // to the block
    Batch batch;
    Monitor monitor;
    Worker worker;
  };

  void work(Member& member);
  void run_batches(Member& member);
  std::uint64_t run_batch(Member& member, Block& block);
  bool take_batch(Member& member, std::uint64_t blocks);
  void check_in(Member& member);
  void recruit();
  void hand_in(Member& member);
  void commit(Batch& batch, DeferredAtomics& atomics);
  void give_up(Ending ending);
  void settle();

  Launch& launch_;
  Watches& watches_;
  const std::uint64_t block_count_;
  const std::uint64_t instructions_at_start_;

  std::atomic<Ending> ending_ = Ending::finished;
  std::mutex mutex_;  // for all below, and for what a commit changes
  std::condition_variable committed_;
  std::uint64_t blocks_taken_ = 0;
  std::uint64_t blocks_committed_ = 0;
  std::map<std::uint64_t, Batch> ready_;  // by their first blocks
  std::string printed_;
  unsigned most_members_;
  std::deque<Member> members_;
  std::deque<std::thread> threads_;
};

}  // namespace warpgrade::sim
