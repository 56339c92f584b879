// What observers hear of the instructions for tensor cores, all of which are a whole warp's.
#pragma once

#include "simulator/isa/opcodes.hpp"
#include "simulator/machine/events.hpp"

namespace warpgrade::sim {

// The memory that wmma loads or stores, as one lane names it. Its rows are the matrix's columns if that is
// column-major.
struct MatrixTile {
  Word address = 0;         // generic
  std::int64_t stride = 0;  // the leading dimension, in elements
  unsigned rows = 0;
  unsigned row_length = 0;
  unsigned bits = 0;  // of an element
  bool is_stored = false;

  std::int64_t stride_bytes() const { return stride * bits / 8; }
  bool has_overlapping_rows() const { return std::abs(stride) < row_length; }
  unsigned row_bytes() const { return row_length * bits / 8; }
};

// `lanes` are all of the warp that will ever come. The accesses of a load or store follow this event.
struct MatrixUse : WarpEvent {
  const MatrixTile* tile = nullptr;  // the first lane's
  Mask dissenting = 0;               // the lanes that name another tile
  unsigned multiply_adds = 0;        // of a product
};

// Whether the instruction opens a load or store of a tile, whose accesses its out[0] then guards. If it is
// made `relaxed`, it lets them go ahead whatever the tile's alignment.
bool starts_tile(In in);

// Makes the instruction one that may call gather_warp().
void set_warp_wide(Decoder& decoder, Instruction& instruction, WideOperands operands);
// False if the lanes must first wait for the rest of their warp. The handler then runs again.
bool gather_warp(Warp& warp, In in, Mask lanes);

}  // namespace warpgrade::sim
