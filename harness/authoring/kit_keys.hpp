// Which keys of a task's spec go into a kit. A key that is not listed stays out, so a new one cannot leak.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace YAML {
class Node;
}

namespace warpgrade {

enum class Disclosure : std::uint8_t {
  copied,      // with all that is below it
  by_key,      // a mapping whose own keys are each listed
  rewritten,   // it names files, or may hold a hidden case's data, so the kit's writer decides its value
  staff_only,  // it tells of the solution
};

// The keys from the top of the spec down, as in {"buffers", "out", "size"}.
using KeyPath = std::vector<std::string>;

// Nothing if the key is not listed.
std::optional<Disclosure> disclosure_of(const KeyPath& path);

// The copied keys of a spec, without comments and with aliases resolved.
YAML::Node copy_disclosed_keys(const YAML::Node& spec);

// A deep copy. YAML::Clone would keep aliases, so that changing one case could change another.
YAML::Node without_aliases(const YAML::Node& node);

}  // namespace warpgrade
