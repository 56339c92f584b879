// The runtime's functions that a kernel may call: launches, streams, events, copies, memory and errors.
#pragma once

#include "simulator/decoder/instruction.hpp"

namespace warpgrade::sim {

struct Runtime;

// Makes the instruction a call of the function. False unless that is one of them which the simulator has.
bool decode_device_runtime_call(std::string_view name, Instruction& call);
// Call it when a program that uses them is loaded.
void enable_device_runtime(Runtime& runtime);
// What the PTX of such a program mentions.
inline constexpr std::string_view device_runtime_prefix = "__cudaCDP2";

}  // namespace warpgrade::sim
