// The stand-in runtime's line to the simulator. It knows nothing of CUDA: it forwards calls and obeys orders.
#pragma once

#include <span>
#include <string_view>

#include "protocol/channel.hpp"

namespace warpgrade::cudart {

using Word = std::uint64_t;
using CallStack = decltype(Request::frames);

// Maps pinned and managed memory, and takes over the signals that faults raise.
void connect(int socket, int mapped_file, std::string_view module_path);

// The calling thread's frames in the student's module. With `faulting`, the stack starts at that instruction.
CallStack capture_stack(Word faulting = 0);

// A return address as a frame of such a stack; zero outside the module.
Word frame_of(Word return_address);

// Safe in a signal handler. Ends the process if the simulator has stopped the run.
Word forward(std::string_view name, std::span<const Word> words, const CallStack& stack);

void install_fault_handlers();

}  // namespace warpgrade::cudart
