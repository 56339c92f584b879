// The declaration of the function that a student defines.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/scalar.hpp"

namespace warpgrade {

struct Parameter {
  std::string name;
  Scalar type = Scalar::i32;
  bool pointer = false;
};

struct Signature {
  std::string text;
  std::string name;
  std::optional<Scalar> returns;
  std::vector<Parameter> parameters;
};

// Throws InputError if it is not a function of named scalars and pointers to scalars.
Signature parse_signature(std::string_view text);

// Whether a function with this demangled name, "matmul(float const*, int)", can be called as the entry.
// `const` and `__restrict__` make no difference.
bool is_callable_as(const Signature& entry, std::string_view demangled);

}  // namespace warpgrade
