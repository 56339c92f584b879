// Which thread last wrote each word of a block's shared memory. It shows whether threads exchange data there.
#pragma once

#include "simulator/machine/access.hpp"

namespace warpgrade::sim {

// By word of the access's region. One that the block has not written has the number of no thread.
std::uint16_t* last_writers(const Access& access);
void note_last_writers(const Access& write);

}  // namespace warpgrade::sim
