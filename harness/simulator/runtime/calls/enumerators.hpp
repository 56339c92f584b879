// A struct that comes from the program may hold any bits in a field of an enumeration's type.
#pragma once

#include <cstring>

namespace warpgrade::sim {

// Reading such a field as the enumeration would be undefined.
template <typename Enumeration>
unsigned number_in_field(const Enumeration& field) {
  static_assert(sizeof field == sizeof(unsigned));
  unsigned number = 0;
  std::memcpy(&number, &field, sizeof number);
  return number;
}

}  // namespace warpgrade::sim
