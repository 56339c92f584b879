// Order that is handed over through memory, by the release and acquire patterns of PTX's memory model. A
// fence followed by an atomic or volatile write publishes the thread's past at that address, within the scope
// of both. A thread that reads the value, or one that atomics have made of it, and then fences, acquires
// that.
//
// The textbooks and NVIDIA's samples lean on the hardware in two ways, which therefore pass:
//  - A fence also serves the lanes that run it together, and the threads that come after it through a barrier
//    or another handoff.
//  - Reading a flag or a ticket needs no fence after it, unless the read is declared relaxed or takes a lock.
#pragma once

#include "simulator/machine/access.hpp"

namespace warpgrade::sim::races {

void note_fence(const Fence& event);
// For an access that is not plain.
void hand_off(const Access& access);

}  // namespace warpgrade::sim::races
