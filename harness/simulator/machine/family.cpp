#include "simulator/machine/family.hpp"

namespace warpgrade::sim {
namespace {

const ChildOperation& as_child(const Operation& operation) {
  return static_cast<const ChildOperation&>(operation);
}

std::uint32_t depth_of(const Operation& operation) {
  return operation.parent == nullptr ? 0 : as_child(operation).depth;
}

const Operation& shortcut_of(const Operation& operation) {
  return operation.parent == nullptr ? operation : *as_child(operation).shortcut;
}

const Operation& ancestor_at(const Operation& operation, std::uint32_t depth) {
  const Operation* at = &operation;
  while (depth_of(*at) > depth) at = depth_of(shortcut_of(*at)) >= depth ? &shortcut_of(*at) : at->parent;
  return *at;
}

// A child ends only with all of its own descendants.
bool sibling_precedes(const ChildOperation& earlier, const ChildOperation& later) {
  if (later.is_tail || earlier.lane == later.lane) return true;
  if (!later.awaited) return false;
  const auto found = later.awaited->find(earlier.lane);
  return found != later.awaited->end() && earlier.position < found->second;
}

}  // namespace

ChildOperation::ChildOperation(const Operation& own, const Operation& issuer)
    : Operation(own), depth(depth_of(issuer) + 1) {
  parent = &issuer;
  stream = issuer.stream;
  number = issuer.number;
  device = issuer.device;
  // Two equal jumps in a row merge into one, as the digits of a skew-binary number do.
  const Operation& near = shortcut_of(issuer);
  const Operation& far = shortcut_of(near);
  shortcut = depth_of(issuer) - depth_of(near) == depth_of(near) - depth_of(far) ? &far : &issuer;
}

bool is_ancestor_of(const Operation& ancestor, const Operation& descendant) {
  return &ancestor != &descendant && &ancestor_at(descendant, depth_of(ancestor)) == &ancestor;
}

bool precedes_in_family(const Operation& earlier, std::uint32_t children_issued, const Operation& later) {
  if (is_ancestor_of(earlier, later)) {
    const ChildOperation& child = as_child(ancestor_at(later, depth_of(earlier) + 1));
    return child.is_tail || children_issued <= child.position;
  }
  const std::uint32_t depth = std::min(depth_of(earlier), depth_of(later));
  const Operation* first = &ancestor_at(earlier, depth);
  const Operation* second = &ancestor_at(later, depth);
  if (first == second) return true;
  while (first->parent != second->parent) {
    const bool stay_apart = &shortcut_of(*first) != &shortcut_of(*second);
    first = stay_apart ? &shortcut_of(*first) : first->parent;
    second = stay_apart ? &shortcut_of(*second) : second->parent;
  }
  return sibling_precedes(as_child(*first), as_child(*second));
}

}  // namespace warpgrade::sim
