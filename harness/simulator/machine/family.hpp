// The order within a family: a kernel that the host has launched, and all that it and its descendants launch.
// To the rest of the run a family is one operation, so its members share a stream and a number.
#pragma once

#include <map>
#include <memory>

#include "simulator/machine/history.hpp"

namespace warpgrade::sim {

// For each of a grid's streams, the children in it whose positions are below this number.
using ChildrenAwaited = std::map<Word, std::uint32_t>;

// Every operation that has a parent is one of these.
struct ChildOperation : Operation {
  ChildOperation(const Operation& own, const Operation& issuer);

  std::uint32_t position = 0;  // among its parent's children, in the order of their issue
  Word lane = 0;               // the parent's stream that it is in
  bool is_tail = false;        // it waits for its parent, and for the children that are not
  std::shared_ptr<const ChildrenAwaited> awaited;  // in other streams, through events
  std::uint32_t unfinished_ancestors = 0;          // that cannot end before it does

  std::uint32_t depth = 1;
  const Operation* shortcut =
      nullptr;  // an ancestor, chosen so that any is a logarithmic number of steps away
};

// In a launch's `state`, once it has any.
struct ChildrenIssued {
  std::uint32_t count = 0;
};

inline bool are_of_one_family(const Operation& first, const Operation& second) {
  return first.stream == second.stream && first.number == second.number;
}
bool is_ancestor_of(const Operation& ancestor, const Operation& descendant);

// Whether what `earlier` did, when it had issued so many children, comes before all of `later`. The two are
// of one family, and have run in this order. What a parent does before a launch counts as ordered before it,
// whichever thread does it.
bool precedes_in_family(const Operation& earlier, std::uint32_t children_issued, const Operation& later);

}  // namespace warpgrade::sim
