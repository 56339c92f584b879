// Asks the compiler what the types in an entry's declaration are, so that warpgrade never parses a header.
#pragma once

#include "task/declaration.hpp"
#include "task/signature.hpp"
#include "task/task.hpp"

namespace warpgrade {

// Sets the signature's result and parameters. The compiler runs once for a declaration and its headers, and
// is cached after that. Throws InputError for a type that is unknown or cannot be passed, and GraderFault if
// there is no toolkit.
void probe_types(const Declaration& declaration, const Sources& headers, Signature& signature);

// The same from an object file with debug information, which defines the function `warpgrade_probe`.
void read_probe_types(const fs::path& object, Signature& signature);

}  // namespace warpgrade
