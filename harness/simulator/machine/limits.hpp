// What one run may ask of the simulator, beside the task's own limits. A real GPU would allow more, so going
// past one of these is `unsupported` and costs the student nothing. docs/supported.md states them.
#pragma once

#include <cstddef>
#include <string_view>

namespace warpgrade::sim {

struct Limit {
  std::size_t most;
  std::string_view what;

  // Throws ptx::Unsupported if the amount is more than `most`.
  void require(std::size_t amount) const;
};

namespace limits {

inline constexpr Limit operations{1'000'000, "kernel launches and copies in one run"};
inline constexpr Limit allocations{1'000'000, "allocations in one run"};
inline constexpr Limit streams{4096, "streams in one run"};
inline constexpr Limit events{100'000, "events in one run"};
inline constexpr Limit synchronisations{4'000'000'000, "barriers and fences in one launch"};
inline constexpr Limit graph_nodes{1'000'000, "nodes of graphs in one run"};
inline constexpr Limit graph_nesting{32, "graphs inside each other"};
inline constexpr Limit code_megabytes{256, "MB of device code"};
inline constexpr Limit register_megabytes{1024, "MB of registers in one launch"};

}  // namespace limits
}  // namespace warpgrade::sim
