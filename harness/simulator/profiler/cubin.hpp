// Reads the functions of a cubin, the ELF file in which ptxas puts machine code.
#pragma once

#include <map>

#include "simulator/profiler/machine_code.hpp"

namespace warpgrade::sim {

using MachineFunctions = std::map<std::string, MachineFunction, std::less<>>;

// By symbol. It leaves out a function whose instructions name no lines of PTX, and all that is damaged.
MachineFunctions read_cubin(std::string bytes, unsigned architecture);

}  // namespace warpgrade::sim
