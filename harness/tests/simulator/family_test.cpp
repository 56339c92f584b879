// The order of a kernel's descendants against its definition, on seeded trees.
#include "simulator/machine/family.hpp"

#include <deque>
#include <random>

#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

using sim::ChildOperation;

// From the root's child down to the operation.
std::vector<const ChildOperation*> line_of_descent(const sim::Operation& operation) {
  std::vector<const ChildOperation*> line;
  for (const sim::Operation* at = &operation; at->parent != nullptr; at = at->parent)
    line.insert(line.begin(), static_cast<const ChildOperation*>(at));
  return line;
}

TEST_CASE("family: two members are ordered as the children of their last common ancestor are") {
  std::mt19937 random(5);
  const sim::Operation root{.stream = 1, .number = 7};
  std::deque<ChildOperation> members;
  // As they run: each is a child of the one before or of an ancestor of that, and no lane follows the tail's.
  std::map<const sim::Operation*, const ChildOperation*> latest_child;
  while (members.size() < 300) {
    const sim::Operation* parent = members.empty() ? &root : &members.back();
    while (parent != &root && random() % 5 < 2) parent = parent->parent;
    ChildOperation& child = members.emplace_back(sim::Operation{}, *parent);
    const ChildOperation* sibling = std::exchange(latest_child[parent], &child);
    child.position = sibling != nullptr ? sibling->position + 1 : 0;
    child.is_tail = (sibling != nullptr && sibling->is_tail) || random() % 6 == 0;
    child.lane = child.is_tail ? 9 : random() % 2;
  }
  unsigned unordered = 0;
  for (unsigned round = 0; round < 5000; ++round) {
    const std::size_t later = 1 + random() % (members.size() - 1);
    const std::size_t earlier = random() % later;
    const std::uint32_t issued = random() % 3;
    const auto first = line_of_descent(members[earlier]);
    const auto second = line_of_descent(members[later]);
    const auto [left, right] = std::mismatch(first.begin(), first.end(), second.begin(), second.end());
    const bool is_ancestor = left == first.end();
    const bool expected =
        (*right)->is_tail || (is_ancestor ? issued <= (*right)->position : (*left)->lane == (*right)->lane);
    REQUIRE(sim::is_ancestor_of(members[earlier], members[later]) == is_ancestor);
    REQUIRE(sim::precedes_in_family(members[earlier], issued, members[later]) == expected);
    unordered += expected ? 0 : 1;
  }
  CHECK(unordered > 100);
}

}  // namespace
}  // namespace warpgrade::testing
