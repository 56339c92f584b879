// Mistakes with pointers to the program's own memory, which only the program can describe.
#pragma once

#include "simulator/runtime/runtime.hpp"

namespace warpgrade::sim {

// Reports a range that starts in a block from malloc or new, and ends past it, or that is
// the pointer to such a block. The real runtime cannot tell,
// so the call goes ahead. `verb` is "reads" or "writes".
void check_heap_range(Runtime& runtime, Word address, std::size_t extent, const char* verb);

// For a host address that was given where a device pointer is due: throws ApiError if a device pointer is
// stored there, as it is with cudaMemset(&p, ...).
void reject_address_of_pointer(Runtime& runtime, Word address, std::string_view role);

// Adds to a crash that the host code wrote past the end of a block before it.
void blame_heap_overrun(const Locations& locations, std::size_t block_bytes, LocationId allocated_at,
                        Finding& crash);

}  // namespace warpgrade::sim
