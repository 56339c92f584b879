#include "task/data_type.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>
#include <cstring>

#include <fmt/format.h>

namespace warpgrade {
namespace {

double decode_16_bits(NumberFormat format, std::uint16_t bits) {
  return format == NumberFormat::half ? __half2float(__half_raw{bits})
                                      : __bfloat162float(__nv_bfloat16_raw{bits});
}

}  // namespace

bool Field::can_hold(double value) const {
  if (format == NumberFormat::native) return warpgrade::can_hold(scalar, value);
  return std::isfinite(decode_16_bits(format, static_cast<std::uint16_t>(bits_of(value))));
}

std::uint64_t Field::bits_of(double value) const {
  if (format == NumberFormat::native) return scalar_bits(scalar, value);
  return format == NumberFormat::half ? __half_raw(__double2half(value)).x
                                      : __nv_bfloat16_raw(__double2bfloat16(value)).x;
}

double Field::read(const void* element) const {
  const double stored = with_type(scalar, [&](auto value) {
    std::memcpy(&value, static_cast<const char*>(element) + offset, sizeof value);
    return static_cast<double>(value);
  });
  return format == NumberFormat::native ? stored : decode_16_bits(format, static_cast<std::uint16_t>(stored));
}

void Field::write(void* element, double value) const {
  const std::uint64_t bits = bits_of(value);
  std::memcpy(static_cast<char*>(element) + offset, &bits, size_of(scalar));
}

DataType::DataType(Scalar scalar) : bytes(size_of(scalar)), alignment(bytes), fields{{scalar}} {}

bool DataType::is_scalar() const {
  if (fields.size() != 1) return false;
  const Field& only = fields.front();
  return only.path.empty() && only.format == NumberFormat::native && !only.pointee;
}

std::string DataType::identity() const {
  // Stored evidence is tied to this number for a scalar.
  if (is_scalar()) return fmt::to_string(static_cast<int>(fields.front().scalar));
  std::string text = fmt::to_string(bytes);
  for (const Field& field : fields) {
    text += fmt::format(" {}:{}:{}@{}", field.path, static_cast<int>(field.scalar),
                        static_cast<int>(field.format), field.offset);
  }
  return text;
}

}  // namespace warpgrade
