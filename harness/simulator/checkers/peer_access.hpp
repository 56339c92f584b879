// Which devices may use each other's memory. It lives in the device's `state`.
#pragma once

#include <set>
#include <utility>

namespace warpgrade::sim {

struct PeerAccess {
  std::set<std::pair<unsigned, unsigned>> enabled;  // the device that may use the memory, and its owner
};

}  // namespace warpgrade::sim
