// The cells of written regions that one block has used, and which thread has used each since the last
// barrier. It proves that the block has no race in global memory, or gives up: the race checker then judges.
#pragma once

#include "simulator/parallel/watches.hpp"

namespace warpgrade::sim {

class BlockUses {
 public:
  // Throws OrderRequired if two threads may conflict.
  void add(const Access& access, const Watch& watch);
  // Moves all into the regions' journals. False if another block has used any of it in conflict.
  bool hand_over();

 private:
  struct Chunk {
    Journal* journal;
    std::uint32_t number;
    std::uint32_t slot;   // in the table
    std::uint64_t phase;  // of the block, at the last access
    Mask read;
    Mask written;
    // In that phase:
    Mask owned;
    Mask changed;
    Mask shared;  // by several readers
    std::array<std::uint16_t, warp_size> owners;

    // Nothing reads an owner before it is set.
    Chunk(Journal& in, std::uint32_t chunk, std::uint32_t at);
  };

  static void add_lanes(BlockUses& uses, const Access& access, const Watch& watch);
  void add_run(const Access& access, const Watch& watch, unsigned first, unsigned lanes);
  Chunk& find(Journal& journal, std::uint32_t number);
  std::uint32_t slot_for(const Journal* journal, std::uint32_t number) const;
  void grow();

  std::vector<Chunk> chunks_;
  // A hash table of positions in `chunks_`, from 1.
  std::vector<std::uint32_t> table_ = std::vector<std::uint32_t>(256);
};

}  // namespace warpgrade::sim
