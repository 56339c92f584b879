// How a launch's blocks share a card's multiprocessors.
#pragma once

#include <algorithm>
#include <cmath>

#include "evidence/launch_profile.hpp"
#include "judge/estimate/card_description.hpp"

namespace warpgrade {

struct Residency {
  double warps_in_block = 1;
  double busiest = 1;   // the blocks that the multiprocessor with the most runs in all
  double resident = 1;  // those of them that it runs at a time
  double wave = 1;      // the blocks that the whole card runs at a time
  double l1_bytes = 0;  // that shared memory leaves of the L1 cache

  Residency(const LaunchProfile& launch, const CardDescription& card) {
    constexpr double register_granule = 8;
    constexpr double schedulers = 4;
    const double reserved_shared = card.architecture >= 80 ? 1024 : 0;
    warps_in_block = std::max(std::ceil(launch.threads / 32.0), 1.0);
    const double registers =
        32 * register_granule * std::max(std::ceil(launch.registers / register_granule), 1.0);
    const double warps =
        std::min(card.resident_warps, schedulers * std::floor(card.registers / schedulers / registers));
    const double shared = launch.shared_bytes + reserved_shared;
    const double room = std::min(
        {card.resident_blocks, warps / warps_in_block, card.shared_kb * 1024 / std::max(shared, 1.0)});
    const double most = std::max(std::floor(room), 1.0);
    busiest = std::max(std::ceil(launch.blocks() / card.multiprocessors), 1.0);
    resident = std::min(most, busiest);
    wave = std::clamp(launch.blocks(), 1.0, resident * card.multiprocessors);
    l1_bytes = std::max(card.l1_kb * 1024 - most * shared, 16 * 1024.0);
  }
};

}  // namespace warpgrade
