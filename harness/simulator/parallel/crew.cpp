#include "simulator/parallel/crew.hpp"

namespace warpgrade::sim {
namespace {

// A batch of about so many instructions makes the lock rare, and is worth starting a thread for.
constexpr std::uint64_t batch_instructions = 1 << 15;
// These bound the memory of what waits to be committed.
constexpr std::size_t most_deferred_atomics = 1 << 18;
constexpr std::size_t most_ready_per_member = 4;
// A block that takes more of the budget than this may never end, and only running in order says where.
constexpr std::uint64_t budget_parts = 8;

}  // namespace

Crew::Member::Member(Crew& crew)
    : monitor(crew.watches_, [this, &crew] { crew.check_in(*this); }),
      worker{crew.launch_, tally, instructions_left, &monitor} {}

Crew::Crew(Launch& launch, Watches& watches)
    : launch_(launch),
      watches_(watches),
      block_count_(launch.operation.grid.volume()),
      instructions_at_start_(launch.device.instructions_left),
      most_members_(std::max(launch.device.job.threads, 1U)) {}

Crew::Ending Crew::run() {
  Device& device = launch_.device;
  device.log.set_frozen(true);
  work(members_.emplace_back(*this));
  // No block is left to take, so no thread is recruited any more.
  for (std::thread& thread : threads_) thread.join();
  device.log.set_frozen(false);
  if (ending_ == Ending::finished) {
    settle();
  } else {
    launch_.work = {};
    device.instructions_left = instructions_at_start_;
  }
  return ending_;
}

void Crew::settle() {
  Device& device = launch_.device;
  device.printed_bytes += printed_.size();
  device.printed += printed_;
  for (const Member& member : members_) launch_.add(member.tally);
  for (Member& member : members_) device.observers.notify(WorkerEnd{member.worker});
}

// Whatever goes wrong goes wrong again in order, and is reported then.
void Crew::work(Member& member) {
  try {
    run_batches(member);
  } catch (const CloserWatchRequired&) {
    give_up(Ending::needs_closer_watch);
  } catch (...) {
    give_up(Ending::needs_order);
  }
  member.monitor.end_block();
}

// The first cause counts, as the others may only follow from it.
void Crew::give_up(Ending ending) {
  const std::scoped_lock lock(mutex_);
  if (ending_ == Ending::finished) ending_ = ending;
  blocks_taken_ = block_count_;
  committed_.notify_all();
}

void Crew::run_batches(Member& member) {
  Block block(member.worker);
  std::uint64_t blocks = 0;
  std::uint64_t instructions = 0;
  while (take_batch(member, std::min(blocks + 1, blocks * batch_instructions / (instructions + 1) + 1))) {
    blocks += member.batch.end - member.batch.first;
    instructions += run_batch(member, block);
    hand_in(member);
    if (instructions >= batch_instructions) recruit();
  }
}

bool Crew::take_batch(Member& member, std::uint64_t blocks) {
  std::unique_lock lock(mutex_);
  committed_.wait(lock, [&] {
    return blocks_taken_ == block_count_ || ready_.size() < most_ready_per_member * members_.size();
  });
  // Batches shrink towards the end, so that the threads finish together.
  const std::uint64_t left = block_count_ - blocks_taken_;
  member.batch.first = blocks_taken_;
  member.batch.end = blocks_taken_ += std::min({blocks, left, left / (2 * most_members_) + 1});
  return left > 0;
}

// Returns the instructions that it has taken.
std::uint64_t Crew::run_batch(Member& member, Block& block) {
  Batch& batch = member.batch;
  const std::uint64_t allowed =
      std::min(instructions_at_start_, launch_.device.job.limits.instructions / budget_parts);
  std::uint64_t instructions = 0;
  for (std::uint64_t number = batch.first; number < batch.end; ++number) {
    member.instructions_left = allowed;
    block.start(number);
    if (block.run() != Progress::finished) throw OrderRequired{};
    launch_.device.observers.notify(BlockEnd{block});
    if (!member.monitor.end_block() || ending_ != Ending::finished) throw OrderRequired{};
    instructions += block.effects.work.instructions;
    batch.blocks.push_back({std::exchange(block.effects.work, {}), member.monitor.atomics.size()});
    batch.printed += block.effects.printed;
    block.effects.printed.clear();
    if (batch.printed.size() > model::printf_buffer_bytes) throw OrderRequired{};
  }
  return instructions;
}

void Crew::recruit() {
  const std::scoped_lock lock(mutex_);
  if (members_.size() >= most_members_ || blocks_taken_ == block_count_) return;
  try {
    threads_.emplace_back([this, &member = members_.emplace_back(*this)] { work(member); });
  } catch (const std::system_error&) {
    most_members_ = 1;  // those that there are will do
  }
}

void Crew::check_in(Member& member) {
  if (ending_ != Ending::finished) throw OrderRequired{};
  recruit();
  DeferredAtomics& atomics = member.monitor.atomics;
  if (atomics.size() < most_deferred_atomics) return;
  std::unique_lock lock(mutex_);
  committed_.wait(lock,
                  [&] { return ending_ != Ending::finished || blocks_committed_ == member.batch.first; });
  if (ending_ != Ending::finished) throw OrderRequired{};
  commit(member.batch, atomics);
  launch_.work.stores += atomics.apply(atomics.size());
  atomics.clear();
}

void Crew::hand_in(Member& member) {
  const std::scoped_lock lock(mutex_);
  if (ending_ != Ending::finished) return;
  if (member.batch.first != blocks_committed_) {
    member.batch.atomics = std::exchange(member.monitor.atomics, {});
    const std::uint64_t first = member.batch.first;
    ready_.emplace(first, std::exchange(member.batch, {}));
    return;
  }
  commit(member.batch, member.monitor.atomics);
  member.monitor.atomics.clear();
  for (auto next = ready_.begin(); next != ready_.end() && next->first == blocks_committed_;) {
    commit(next->second, next->second.atomics);
    next = ready_.erase(next);
  }
  committed_.notify_all();
}

// Takes the finished blocks out of the batch.
void Crew::commit(Batch& batch, DeferredAtomics& atomics) {
  Device& device = launch_.device;
  printed_ += std::exchange(batch.printed, {});
  if (device.printed_bytes + printed_.size() > model::printf_buffer_bytes && !printed_.empty())
    throw OrderRequired{};
  for (const Batch::BlockDone& done : batch.blocks) {
    if (done.work.instructions >= device.instructions_left) throw OrderRequired{};
    device.instructions_left -= done.work.instructions;
    launch_.work.add(done.work);
    launch_.work.stores += atomics.apply(done.atomics_end);
    device.observers.notify(BlockCommit{launch_, ++blocks_committed_});
  }
  batch.blocks.clear();
  batch.first = blocks_committed_;
}

}  // namespace warpgrade::sim
