// The declaration of the function or kernel that a student defines.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "task/data_type.hpp"

namespace warpgrade {

enum class Passing : std::uint8_t { value, const_reference, reference, pointer };

struct Parameter {
  std::string name;
  DataType type;  // of what a pointer or a reference refers to
  Passing passing = Passing::value;

  // Whether the entry gets memory that the spec describes, rather than values that each case gives.
  bool is_buffer() const { return passing == Passing::pointer || passing == Passing::reference; }
};

struct Signature {
  std::string text;
  std::string name;                // with its namespaces: "geo::step"
  std::string template_arguments;  // "<float, 16>", or empty
  bool is_kernel = false;
  std::optional<DataType> returns;
  std::vector<Parameter> parameters;
  std::string parameter_types;  // as a demangled symbol lists them: "float const*, int"

  std::string unqualified_name() const { return name.substr(name.rfind(':') + 1); }
  bool returns_struct() const { return returns && !returns->fields.front().path.empty(); }
};

// One word that the entry is called with: a buffer's address, or a number. A struct that is passed by value
// has one for each of its fields.
struct Slot {
  std::string name;  // "n", "image.width"
  Field field;       // a buffer's has a `pointee`
};

std::vector<Slot> slots_of(const Signature& entry);

// `headers`, by name, may define the types that it uses. The compiler is asked about any type but a plain
// number. Throws InputError if the declaration is malformed, or has a type that cannot be passed.
Signature parse_signature(std::string_view text, const std::map<std::string, std::string>& headers = {});

// Whether a function with this demangled name, "matmul(float const*, int)", can be called as the entry.
// `const` and `__restrict__` make no difference.
bool is_callable_as(const Signature& entry, std::string_view demangled);

}  // namespace warpgrade
