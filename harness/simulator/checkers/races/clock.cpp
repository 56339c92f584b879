// The clock is an immutable binary radix tree, with a leaf for each warp and one for each block as a whole.
#include "simulator/checkers/races/clock.hpp"

#include <algorithm>

#include "simulator/machine/vectors.hpp"

namespace warpgrade::sim::races {

struct Clock::Node {
  std::uint64_t key = 0;  // of any leaf below it
  std::uint64_t bit = 0;  // the highest in which those keys differ, or 0 in a leaf
  std::array<std::shared_ptr<const Node>, 2> children;
  // A tree that this one is known to include. Every block that leaves a grid-wide barrier joins the same two
  // clocks, and only the first need compare them.
  mutable std::weak_ptr<const Node> includes;
};

namespace {

using Tree = std::shared_ptr<const Clock::Node>;

struct Leaf : Clock::Node {
  LaneTicks ticks{};
};

constexpr unsigned every_warp = 32;  // stands beside the numbers of a block's warps

std::uint64_t leaf_key(std::uint64_t block, unsigned warp) {
  return block * 2 * every_warp + warp;
}

const LaneTicks& ticks_of(const Clock::Node& leaf) {
  return static_cast<const Leaf&>(leaf).ticks;
}

Tree make_leaf(std::uint64_t key, const LaneTicks& ticks) {
  return std::make_shared<const Leaf>(Leaf{{.key = key}, ticks});
}

bool is_known_to_include(const Tree& tree, const Tree& other) {
  return !tree->includes.owner_before(other) && !other.owner_before(tree->includes);
}

Tree join_trees(const Tree& first, const Tree& second);

Tree join_leaves(const Tree& first, const Tree& second) {
  LaneTicks ticks;
  for (unsigned lane = 0; lane < warp_size; ++lane)
    ticks[lane] = std::max(ticks_of(*first)[lane], ticks_of(*second)[lane]);
  if (ticks == ticks_of(*first)) return first;
  return ticks == ticks_of(*second) ? second : make_leaf(first->key, ticks);
}

// `wide` branches at a bit that is at least as high as that of `narrow`.
Tree join_nodes(const Tree& wide, const Tree& narrow) {
  const std::uint64_t differing = std::bit_floor(wide->key ^ narrow->key);
  Clock::Node joined{.key = wide->key, .bit = std::max(wide->bit, differing), .children = wide->children};
  const std::size_t side = (narrow->key & joined.bit) != 0 ? 1 : 0;
  if (differing > wide->bit) {
    joined.children[side] = narrow;
    joined.children[1 - side] = wide;
  } else if (wide->bit == 0) {
    return join_leaves(wide, narrow);
  } else if (wide->bit > narrow->bit) {
    joined.children[side] = join_trees(wide->children[side], narrow);
  } else {
    for (const std::size_t each : {0, 1})
      joined.children[each] = join_trees(wide->children[each], narrow->children[each]);
  }
  if (joined.children == wide->children) return wide;
  return joined.children == narrow->children ? narrow
                                             : std::make_shared<const Clock::Node>(std::move(joined));
}

Tree join_trees(const Tree& first, const Tree& second) {
  if (first == second || is_known_to_include(first, second)) return first;
  if (is_known_to_include(second, first)) return second;
  Tree joined = first->bit >= second->bit ? join_nodes(first, second) : join_nodes(second, first);
  joined->includes = joined == first ? second : first;
  return joined;
}

Mask lanes_after(const Clock::Node* node, std::uint64_t key, Tick time) {
  while (node->bit != 0) node = node->children[(key & node->bit) != 0 ? 1 : 0].get();
  if (node->key != key) return 0;
  return lanes_where([&](unsigned lane) { return ticks_of(*node)[lane] > time; });
}

}  // namespace

Clock Clock::of_warp(std::uint64_t block, unsigned warp, const LaneTicks& ticks) {
  Clock clock;
  clock.root_ = make_leaf(leaf_key(block, warp), ticks);
  return clock;
}

Clock Clock::of_block(std::uint64_t block, Tick tick) {
  LaneTicks ticks;
  ticks.fill(tick);
  return of_warp(block, every_warp, ticks);
}

void Clock::join(const Clock& other) {
  if (other.empty() || other.root_ == root_) return;
  root_ = empty() ? other.root_ : join_trees(root_, other.root_);
}

Mask Clock::covered_lanes(std::uint64_t block, unsigned warp, Tick time) const {
  if (empty()) return 0;
  const Mask by_block = lanes_after(root_.get(), leaf_key(block, every_warp), time);
  return by_block != 0 ? by_block : lanes_after(root_.get(), leaf_key(block, warp), time);
}

}  // namespace warpgrade::sim::races
