#include "tests/simulator/checkers/race_model.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace warpgrade::testing::race_model {
namespace {

// For each thread, how many steps it is known to have behind it.
struct Clock {
  std::uint8_t steps[threads] = {};

  void join(const Clock& other) {
    for (unsigned thread = 0; thread < threads; ++thread) {
      if (other.steps[thread] > steps[thread]) steps[thread] = other.steps[thread];
    }
  }
};

struct Scoped {
  Clock block;
  Clock device;

  void join(const Scoped& other) {
    block.join(other.block);
    device.join(other.device);
  }
};

struct Thread {
  Clock known;
  Scoped fenced;  // what its signals publish
  Scoped seen;    // what its next fence acquires
};

struct Flag {
  std::array<Clock, blocks> by_block;
  Clock device;
};

struct Use {
  unsigned step;
  unsigned thread;
};

class Model {
 public:
  Model(const std::vector<Step>& steps, Rules rules) : steps_(steps), customary_(rules == Rules::customary) {}

  std::set<std::pair<unsigned, unsigned>> run() {
    for (now_ = 0; now_ < steps_.size(); ++now_) {
      for (unsigned thread = 0; thread < threads; ++thread) state_[thread].known.steps[thread] = now_ + 1;
      for (unsigned thread = 0; thread < threads; ++thread) {
        if (step().by.has(thread)) access(thread);
      }
      const bool joins_warps = step().action == Action::barrier || step().action == Action::named_barrier;
      const unsigned size =
          joins_warps ? block_threads : (customary_ || step().action == Action::syncwarp ? 32 : 1);
      for (unsigned first = 0; first < threads; first += size) synchronise(first, first + size);
    }
    return races_;
  }

 private:
  const Step& step() const { return steps_[now_]; }

  bool conflict(Use first, Use second) const {
    const Step& one = steps_[first.step];
    const Step& other = steps_[second.step];
    const auto reads = [](const Step& any) {
      return any.action == Action::load || any.action == Action::wait;
    };
    const auto is_plain = [](const Step& any) { return any.action <= Action::store; };
    if (first.thread == second.thread || (reads(one) && reads(other))) return false;
    if (is_plain(one) || is_plain(other)) return true;
    return (one.block_scope || other.block_scope) &&
           first.thread / block_threads != second.thread / block_threads;
  }

  void access(unsigned thread) {
    if (step().action > Action::update && step().action < Action::signal) return;
    unsigned start = step().offset(thread);
    if (step().action >= Action::signal) start = data_bytes + 4 * step().signal;
    for (unsigned byte = start; byte < start + step().width; ++byte) {
      std::vector<Use>& earlier = uses_[{step().shared ? thread / block_threads : blocks, byte}];
      for (const Use use : earlier) {
        if (state_[thread].known.steps[use.thread] <= use.step && conflict(use, {now_, thread}))
          races_.emplace(use.step, now_);
      }
      earlier.push_back({now_, thread});
    }
  }

  void acquire(Thread& thread, const Scoped& found) const {
    thread.known.join(found.block);
    thread.known.join(found.device);
    if (!customary_) return;
    thread.fenced.join(found);
    thread.fenced.block.join(found.device);
  }

  // The threads in the range take the step as one.
  void synchronise(unsigned first, unsigned end) {
    if (step().action <= Action::update) return;
    Thread all;
    bool any = false;
    for (unsigned number = first; number < end; ++number) {
      if (!step().by.has(number)) continue;
      any = true;
      all.known.join(state_[number].known);
      all.fenced.join(state_[number].fenced);
      all.seen.join(state_[number].seen);
    }
    for (unsigned number = first; any && number < end; ++number) take_step(number, all);
  }

  void take_step(unsigned number, const Thread& all) {
    Thread& thread = state_[number];
    Flag& flag = flags_[step().signal];
    Clock& in_block = flag.by_block[number / block_threads];
    const auto in_scope = [&](const Clock& clock) { return step().block_scope ? Clock{} : clock; };
    if (step().action == Action::fence) {
      const Scoped found{all.seen.block, in_scope(all.seen.device)};
      acquire(thread, found);
      for (const Clock& past : {all.known, found.block, found.device})
        thread.fenced.join({past, in_scope(past)});
    } else if (step().action == Action::signal) {
      const Clock released = step().semantics == Semantics::ordering ? all.known : Clock{};
      for (const Clock& past : {all.fenced.block, released}) in_block.join(past);
      for (const Clock& past : {all.fenced.device, released}) flag.device.join(in_scope(past));
    } else if (step().action == Action::wait) {
      const Scoped found{in_block, in_scope(flag.device)};
      thread.seen.join(found);
      if (step().semantics == Semantics::ordering || (customary_ && step().semantics == Semantics::legacy))
        acquire(thread, found);
    } else if (step().by.has(number) && !Threads{step().arriving}.has(number)) {
      thread.known.join(all.known);
      if (!customary_) return;
      thread.fenced.join(all.fenced);
      thread.seen.join(all.seen);
    }
  }

  const std::vector<Step>& steps_;
  bool customary_;
  unsigned now_ = 0;
  std::vector<Thread> state_{threads};
  std::map<unsigned, Flag> flags_;
  std::map<std::pair<unsigned, unsigned>, std::vector<Use>> uses_;  // by memory and byte
  std::set<std::pair<unsigned, unsigned>> races_;
};

}  // namespace

std::set<std::pair<unsigned, unsigned>> racing_steps(const std::vector<Step>& steps, Rules rules) {
  return Model(steps, rules).run();
}

}  // namespace warpgrade::testing::race_model
