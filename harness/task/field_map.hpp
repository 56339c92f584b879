// Reads a spec's value that is given for each field of a struct, such as {pos: 1e-6, vel.y: 1e-3}.
#pragma once

#include "task/data_type.hpp"
#include "task/spec_reader.hpp"

namespace warpgrade {

// The value for each of the type's fields; an absent one where the map has none. A single value is for all of
// them. A key names a field or a member that holds several, maps may nest, and the closest key wins. Notes
// every key that names nothing.
std::vector<SpecValue> values_by_field(const SpecValue& value, const DataType& type);

// Whether `path` is `prefix` itself or lies within it: "vel.y" and "vel[1]" lie within "vel", "velocity" does
// not.
bool is_within_member(std::string_view path, std::string_view prefix);

}  // namespace warpgrade
