#include "simulator/libraries/blas.hpp"

#include <cctype>

#include <fmt/format.h>

#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

BlasScalar locate_scalar(Runtime& runtime, const BlasContext& context, std::string_view name, Word address,
                         ElementType type) {
  if (address == 0) throw LibraryError{blas_invalid_value, fmt::format("{} is a null pointer", name)};
  const bool is_on_device = context.pointer_mode != 0;
  if (!is_on_device) {
    require_host_memory(runtime, address, name,
                        "Pass the address of a variable on the host, or call cublasSetPointerMode with "
                        "CUBLAS_POINTER_MODE_DEVICE first.");
  }
  return {{.name = name, .address = address, .type = type, .shape = "a scalar"}, is_on_device};
}

}  // namespace

ElementType blas_type(const Runtime& runtime) {
  const std::string_view name = runtime.call.name.substr(std::string_view("cublas").size());
  // Isamax, Scnrm2 and Dzasum name the result's type first.
  const bool names_result =
      name.starts_with('I') || name.starts_with("Dz") || (name.starts_with("Sc") && name != "Scopy");
  switch (std::toupper(name[names_result ? 1 : 0])) {
    case 'H': return {ElementType::Part::half};
    case 'D': return {ElementType::Part::twice};
    case 'C': return {ElementType::Part::single, true};
    case 'Z': return {ElementType::Part::twice, true};
    default: return {ElementType::Part::single};
  }
}

BlasScalar blas_coefficient(Runtime& runtime, const BlasContext& context, std::string_view name, Word address,
                            ElementType type) {
  BlasScalar scalar = locate_scalar(runtime, context, name, address, type);
  if (scalar.is_on_device) return scalar;
  std::vector<std::byte> bytes(type.bytes());
  runtime.host.read(address, bytes);
  scalar.on_host = decode_values(bytes, type);
  return scalar;
}

BlasScalar blas_result(Runtime& runtime, const BlasContext& context, Word address, ElementType type) {
  return locate_scalar(runtime, context, "the result", address, type);
}

DeviceArray blas_vector(std::string_view name, Word address, ElementType type, int count, int increment) {
  const DeviceArray vector{
      .name = name,
      .address = address,
      .type = type,
      .axes = {{{count, increment}}},
      .shape = fmt::format("{} with inc{} = {}", count_of(count, "element"), name, increment),
      .hint = "The length counts elements and not bytes, and the increment is 1 for a vector without gaps."};
  return increment < 0 ? vector.moved_by((1 - std::int64_t{count}) * increment) : vector;
}

}  // namespace warpgrade::sim
