// A function's basic blocks, and which may follow which.
#pragma once

#include "simulator/decoder/instruction.hpp"

namespace warpgrade::sim {

struct FlowGraph {
  using Node = std::uint32_t;
  using Nodes = std::vector<Node>;

  // Also sets each instruction's `starts_block`.
  explicit FlowGraph(Routine& routine);

  Nodes first_instruction;  // of each block, and one past the last
  std::vector<Nodes> successors;
};

}  // namespace warpgrade::sim
