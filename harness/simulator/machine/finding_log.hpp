// Collects a run's findings. A repeat only adds to a count, and costs no message.
#pragma once

#include <algorithm>
#include <unordered_map>

#include "simulator/machine/locations.hpp"

namespace warpgrade::sim {

// Ends the run. The cause is already in the log.
struct RunStopped {};

// Thrown where blocks that run at once might not give the result of running them in order.
struct OrderRequired {};

class FindingLog {
 public:
  // Two findings with one key say the same.
  struct Key {
    FindingKind kind;
    LocationId first = unknown_location;
    LocationId second = unknown_location;  // the order of the two does not matter
    std::uint16_t variant = 0;
  };

  // Calls `describe` for the Finding, but only the first time that the key is seen.
  template <typename Describe>
  void report(const Key& key, Describe describe) {
    if (frozen_) throw OrderRequired{};
    const auto [low, high] = std::minmax(key.first, key.second);
    const std::uint64_t packed = static_cast<std::uint64_t>(key.kind) << 48 |
                                 std::uint64_t{key.variant} << 32 | std::uint64_t{low} << 16 | high;
    if (const auto seen = positions_.find(packed); seen != positions_.end()) {
      ++findings_[seen->second].count;
    } else if (counts_by_variant_[packed >> 32]++ < most_of_a_kind) {
      positions_[packed] = findings_.size();
      findings_.push_back(describe());
    }
  }

  [[noreturn]] void stop(Finding finding) {
    if (frozen_) throw OrderRequired{};
    findings_.push_back(std::move(finding));
    throw RunStopped{};
  }

  std::vector<Finding>& findings() { return findings_; }
  // While blocks run at once it takes no finding, and throws OrderRequired instead.
  void set_frozen(bool frozen) { frozen_ = frozen; }
  bool is_frozen() const { return frozen_; }

 private:
  // Each variant has room of its own, so that warnings never crowd out an error.
  static constexpr std::uint64_t most_of_a_kind = 50;

  bool frozen_ = false;
  std::vector<Finding> findings_;
  std::unordered_map<std::uint64_t, std::size_t> positions_;
  std::unordered_map<std::uint64_t, std::uint64_t> counts_by_variant_;
};

}  // namespace warpgrade::sim
