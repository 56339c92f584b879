// Generates the function through which a driver calls a submission's entry, so that the compiler deals with
// the entry's types and the drivers deal only with words.
#pragma once

#include "task/signature.hpp"

namespace warpgrade {

struct StubTarget {
  std::string symbol;
  bool is_pointer = false;  // the symbol is a variable that holds the entry's address
};

// C++ source that defines `call_stub_symbol`. It takes one word for each of slots_of(entry), and then the
// address for a returned struct, or a kernel's launch shape.
std::string call_stub(const Signature& entry, const StubTarget& target);

}  // namespace warpgrade
