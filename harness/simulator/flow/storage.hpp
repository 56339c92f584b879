// The places between which data flows, and which of them each instruction of a launch has used.
#pragma once

#include <compare>
#include <set>

#include "simulator/machine/counts.hpp"
#include "simulator/memory/region.hpp"

namespace warpgrade::sim {

// A whole allocation, variable or stack. Data flow is not followed any more finely than this.
struct Storage {
  enum class Scope : std::uint8_t {
    device,  // it outlasts launches
    mapped,  // likewise, and the host can read and write it unseen
    host,    // all the program's own memory
    shared,
    local,
  };

  Scope scope = Scope::host;
  Word base = 0;

  static Storage of(const Region& region) {
    if (region.kind == RegionKind::registered) return {};
    if (region.is_mapped()) return {Scope::mapped, region.base};
    if (region.is_shared()) return {Scope::shared, region.base};
    const bool is_private = region.kind == RegionKind::local || region.kind == RegionKind::parameters;
    return {is_private ? Scope::local : Scope::device, region.base};
  }
  bool outlasts_launch() const { return scope < Scope::shared; }
  // NOLINTNEXTLINE(modernize-use-nullptr): the 0 that it objects to is the compiler's own
  auto operator<=>(const Storage&) const = default;
};

inline constexpr Storage host_storage{};
// The host's memory as far as nothing in it goes to the device again. It matters only if the answer is there.
inline constexpr Storage final_host_storage{Storage::Scope::host, 1};

// For each load, store, atomic and texture fetch that has run, the storage that it used.
using StorageUses = std::map<const Instruction*, std::set<Storage>>;

}  // namespace warpgrade::sim
