// The variable that a line of source allocates memory for. This only labels messages, and gives no name
// rather than a wrong one.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "simulator/machine/locations.hpp"

namespace warpgrade::sim {

// In the device's state: how many such calls each line has made, the current one included.
struct AllocationCalls {
  std::map<LocationId, std::size_t> made;
};

// Whether the runtime's function returns new memory through its first argument.
bool is_allocation_call(std::string_view name);

// "d_out" from "cudaMalloc((void**)&d_out, bytes)". `earlier_calls` counts the allocation calls that the line
// has made before, which tells several on one line apart.
std::string variable_allocated_in(std::string_view line, std::size_t earlier_calls);

// "h_out" from "float* h_out = (float*)malloc(bytes)", and likewise for new.
std::string host_variable_allocated_in(std::string_view line);

}  // namespace warpgrade::sim
