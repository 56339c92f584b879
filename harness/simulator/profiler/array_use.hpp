// Where in an array each block works, and from that what the whole grid does to it.
#pragma once

#include <map>
#include <span>
#include <unordered_map>

#include "evidence/launch_profile.hpp"
#include "simulator/machine/lanes.hpp"

namespace warpgrade::sim {

class ArrayObservation {
 public:
  explicit ArrayObservation(ArrayUse known) : use_(known) {}

  void note_access(std::uint64_t block, std::uint32_t lowest, std::uint32_t end);
  // `sorted` holds the offset of each update. Returns the updates that the L2 cache makes one after another.
  unsigned note_atomics(std::uint64_t block, std::span<const std::uint32_t> sorted, bool on_floats);
  // `bursts` are in order.
  void note_bursts(std::uint64_t block, std::vector<std::uint32_t> bursts);

  ArrayUse conclude(const Dim3& grid, double scale) const;

 private:
  struct BlockPart {
    std::uint32_t lowest = ~std::uint32_t{0};
    std::uint32_t end = 0;
    std::vector<std::uint32_t> bursts;
  };
  struct Updates {
    double count = 0;
    std::uint64_t blocks = 0;
    std::uint64_t last_block = ~std::uint64_t{0};

    void add(std::uint64_t block, double amount);
  };
  using UpdatesByPlace = std::unordered_map<std::uint32_t, Updates>;

  static double bursts_in_common(const BlockPart& own, const BlockPart& neighbour);
  double overlap_along(const Dim3& grid, unsigned axis) const;
  double busiest(const UpdatesByPlace& places, double scale) const;

  ArrayUse use_;
  std::map<std::uint64_t, BlockPart> parts_;  // by block
  UpdatesByPlace segments_;
  UpdatesByPlace addresses_;
  Updates anywhere_;
};

}  // namespace warpgrade::sim
