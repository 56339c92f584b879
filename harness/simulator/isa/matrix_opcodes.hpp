// The decode functions of the instructions for tensor cores, which matrix_moves.cpp lists.
#pragma once

#include "simulator/isa/opcodes.hpp"
#include "simulator/machine/warp.hpp"

namespace warpgrade::sim {

// mma, and wmma once its "mma" is taken.
void decode_matrix_product(Decoder& decoder);
// wmma.load and wmma.store.
void decode_matrix_tile(Decoder& decoder);

// Transposes an 8 x 8 matrix of 16-bit elements, which is one unit of a fragment. The registers may be one.
void transpose_unit(Warp& warp, In in, Mask lanes, Register from, Register to);

}  // namespace warpgrade::sim
