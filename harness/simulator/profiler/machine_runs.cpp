// ptxas names a line of PTX for each instruction, but it also copies instructions when it unrolls a loop, and
// moves them out of loops. So the instructions of a basic block vote on how often it ran, each with the count
// of its line divided by its copies. Inner and larger loops go first, which leaves nothing for the remainder
// of an unrolled loop, and no block runs more often than the loop around it.
#include "simulator/profiler/machine_runs.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

namespace warpgrade::sim {
namespace {

struct MachineBlock {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::vector<std::size_t> next;
  std::vector<std::size_t> previous;
  bool is_reached = false;
  double count = 0;
};

// A natural loop, or a whole function.
struct MachineLoop {
  std::set<std::size_t> body;
  std::vector<std::size_t> latches;     // the blocks that branch back; a function has none
  std::vector<std::size_t> own_blocks;  // those in no inner loop
  const MachineLoop* outer = nullptr;
  std::size_t depth = 0;
  std::size_t size = 0;
  double most = std::numeric_limits<double>::infinity();
};

class RunInference {
 public:
  RunInference(std::span<const MachineInstruction> code, PtxRunsByLine& ptx)
      : code_(code), ptx_(ptx), runs_(code.size()) {}

  std::vector<MachineRuns> infer(double warps) {
    split_blocks();
    link_blocks();
    explore(0);
    if (warps > 0) loops_.back().most = warps;
    for (const MachineInstruction& at : code_) {
      if (at.role == MachineRole::call && form_of(at) == PtxRuns::Form::call && at.target < code_.size())
        explore(runs_[at.target].basic_block);
    }
    nest_loops();
    std::vector<const MachineLoop*> inner_first;
    inner_first.reserve(loops_.size());
    for (const MachineLoop& loop : loops_) inner_first.push_back(&loop);
    std::ranges::stable_sort(inner_first, std::greater(),
                             [](const MachineLoop* loop) { return std::pair(loop->depth, loop->size); });
    for (const MachineLoop* loop : inner_first) vote(*loop);
    if (warps > 0) blocks_.front().count = std::max(blocks_.front().count, warps);
    for (MachineLoop& loop : loops_) cap(loop);
    for (std::size_t index = 0; index < code_.size(); ++index) {
      runs_[index].count = blocks_[runs_[index].basic_block].count;
      runs_[index].ptx_line = code_[index].ptx_line;
    }
    add_subroutines();
    return runs_;
  }

 private:
  PtxRuns::Form form_of(const MachineInstruction& at) const {
    const auto found = ptx_.find(at.ptx_line);
    return found == ptx_.end() ? PtxRuns::Form::call : found->second.form;
  }

  void split_blocks() {
    std::set<std::size_t> starts = {0, code_.size()};
    for (std::size_t index = 0; index < code_.size(); ++index) {
      const MachineInstruction& at = code_[index];
      if (at.role >= MachineRole::branch) starts.insert({index + 1, std::min(at.target, code_.size())});
    }
    for (auto start = starts.begin(); *start < code_.size(); ++start) {
      for (std::size_t index = *start; index < *std::next(start); ++index)
        runs_[index].basic_block = blocks_.size();
      blocks_.push_back({*start, *std::next(start)});
    }
  }

  void link_blocks() {
    const auto link = [&](std::size_t from, std::size_t to) {
      blocks_[from].next.push_back(to);
      blocks_[to].previous.push_back(from);
    };
    for (std::size_t index = 0; index < blocks_.size(); ++index) {
      const MachineInstruction& last = code_[blocks_[index].end - 1];
      const bool goes_on =
          last.role < MachineRole::branch || last.role == MachineRole::call || last.is_predicated;
      if (goes_on && index + 1 < blocks_.size()) link(index, index + 1);
      if (last.role == MachineRole::branch && last.target < code_.size())
        link(index, runs_[last.target].basic_block);
    }
    // The cases of a switch follow its branch, and nothing else leads to them.
    std::size_t table = blocks_.size();
    for (std::size_t index = 0; index < blocks_.size(); ++index) {
      if (table < index && blocks_[index].previous.empty()) link(table, index);
      if (code_[blocks_[index].end - 1].role == MachineRole::indirect_branch) table = index;
    }
  }

  // Adds the loops of the function that starts there, and then the function.
  void explore(std::size_t entry) {
    if (std::exchange(blocks_[entry].is_reached, true)) return;
    MachineLoop function{{entry}};
    std::map<std::size_t, std::vector<std::size_t>> latches;  // by header
    std::vector<std::pair<std::size_t, std::size_t>> path = {{entry, 0}};
    std::set<std::size_t> on_path = {entry};
    while (!path.empty()) {
      const std::size_t block = path.back().first;
      const std::size_t edge = path.back().second++;
      if (edge == blocks_[block].next.size()) {
        on_path.erase(block);
        path.pop_back();
      } else if (const std::size_t next = blocks_[block].next[edge]; on_path.contains(next)) {
        latches[next].push_back(block);
      } else if (!std::exchange(blocks_[next].is_reached, true)) {
        function.body.insert(next);
        on_path.insert(next);
        path.emplace_back(next, 0);
      }
    }
    for (const auto& [header, ends] : latches) {
      MachineLoop loop{{header}, ends};
      for (std::vector<std::size_t> open = ends; !open.empty();) {
        const std::size_t block = open.back();
        open.pop_back();
        if (function.body.contains(block) && loop.body.insert(block).second)
          open.insert(open.end(), blocks_[block].previous.begin(), blocks_[block].previous.end());
      }
      loops_.push_back(std::move(loop));
    }
    loops_.push_back(std::move(function));
  }

  // Leaves the outer loops first.
  void nest_loops() {
    std::ranges::stable_sort(loops_, std::greater(), [](const MachineLoop& loop) {
      return std::pair(loop.body.size(), loop.latches.empty());
    });
    std::vector<MachineLoop*> innermost(blocks_.size());
    for (MachineLoop& loop : loops_) {
      loop.outer = innermost[*loop.body.begin()];
      loop.depth = loop.outer != nullptr ? loop.outer->depth + 1 : 0;
      for (const std::size_t block : loop.body) innermost[block] = &loop;
    }
    for (std::size_t block = 0; block < blocks_.size(); ++block) {
      if (innermost[block] == nullptr || is_slow_path(blocks_[block])) continue;
      innermost[block]->own_blocks.push_back(block);
      innermost[block]->size += blocks_[block].end - blocks_[block].begin;
    }
  }

  bool is_slow_path(const MachineBlock& block) const {
    const MachineInstruction& last = code_[block.end - 1];
    return last.role == MachineRole::call && form_of(last) == PtxRuns::Form::guarded;
  }

  // For each line, how often its rarest opcode occurs. Spills and tests of a loop stray into other lines.
  std::map<unsigned, double> copies_in(const MachineLoop& loop) const {
    std::map<std::pair<unsigned, unsigned>, double> opcodes;
    for (const std::size_t block : loop.own_blocks) {
      for (std::size_t index = blocks_[block].begin; index < blocks_[block].end; ++index) {
        const MachineInstruction& at = code_[index];
        const bool is_stray = form_of(at) == PtxRuns::Form::single && at.flops == 0;
        if (!is_bookkeeping(at) && !is_stray) ++opcodes[{at.ptx_line, at.opcode}];
      }
    }
    std::map<unsigned, double> copies;
    for (const auto& [key, count] : opcodes) {
      double& known = copies.try_emplace(key.first, count).first->second;
      known = std::min(known, count);
    }
    return copies;
  }

  // ptxas gives such instructions the line of whichever is near.
  static bool is_bookkeeping(const MachineInstruction& at) {
    return at.pipeline == Pipeline::other && at.role == MachineRole::arithmetic;
  }

  double elect(const MachineBlock& block, const std::map<unsigned, double>& copies) const {
    // Predicated instructions stand for PTX that a branch skipped. They count only if there are no others.
    std::array<std::vector<double>, 2> votes;
    for (std::size_t index = block.begin; index < block.end; ++index) {
      const MachineInstruction& at = code_[index];
      const auto line = ptx_.find(at.ptx_line);
      if (line == ptx_.end() || !copies.contains(at.ptx_line)) continue;
      const bool is_sure = (!at.is_predicated || at.role >= MachineRole::branch) && !is_bookkeeping(at) &&
                           line->second.form != PtxRuns::Form::compound;
      votes[is_sure ? 0 : 1].push_back(line->second.count / copies.at(at.ptx_line));
    }
    for (std::vector<double>& cast : votes) {
      std::ranges::sort(cast);
      if (!cast.empty()) return cast[cast.size() / 2];
    }
    return 0;
  }

  void vote(const MachineLoop& loop) {
    const std::map<unsigned, double> copies = copies_in(loop);
    for (const std::size_t block : loop.own_blocks) blocks_[block].count = elect(blocks_[block], copies);
    for (const auto& copied : copies) {
      if (const auto line = ptx_.find(copied.first); line != ptx_.end()) line->second.count = 0;
    }
  }

  void cap(MachineLoop& loop) {
    if (loop.outer != nullptr) {
      loop.most = loop.outer->most;
      for (const std::size_t latch : loop.latches) loop.most += blocks_[latch].count;
    }
    for (const std::size_t number : loop.own_blocks) {
      // Lanes that have parted may run a block one after the other.
      double arrivals = 0;
      for (const std::size_t before : blocks_[number].previous) {
        if (before < number && std::ranges::binary_search(loop.own_blocks, before))
          arrivals += blocks_[before].count;
      }
      // The vote on the loop itself may be off by a little.
      const double most = std::max(loop.most, arrivals);
      if (blocks_[number].count > (loop.latches.empty() ? 1 : 2) * most) blocks_[number].count = most;
    }
  }

  // Such as the division of 64-bit integers. They hardly branch.
  void add_subroutines() {
    std::map<std::size_t, MachineRuns> calls;  // by target
    for (std::size_t index = 0; index < code_.size(); ++index) {
      const MachineInstruction& at = code_[index];
      if (at.role != MachineRole::call || form_of(at) == PtxRuns::Form::call || runs_[index].count == 0)
        continue;
      MachineRuns& call = calls[at.target];
      if (runs_[index].count > call.count) call.ptx_line = at.ptx_line;
      call.count += runs_[index].count;
    }
    for (const auto& [target, call] : calls) {
      for (std::size_t index = target; index < code_.size(); ++index) {
        runs_[index].count = call.count;
        runs_[index].ptx_line = call.ptx_line;
        if (code_[index].role == MachineRole::leave) break;
      }
    }
  }

  std::span<const MachineInstruction> code_;
  PtxRunsByLine& ptx_;
  std::vector<MachineRuns> runs_;
  std::vector<MachineBlock> blocks_;
  std::vector<MachineLoop> loops_;
};

}  // namespace

std::vector<MachineRuns> infer_machine_runs(std::span<const MachineInstruction> code, double warps,
                                            PtxRunsByLine& ptx) {
  return code.empty() ? std::vector<MachineRuns>() : RunInference(code, ptx).infer(warps);
}

}  // namespace warpgrade::sim
