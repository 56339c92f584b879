#include "output/exports/formats.hpp"

#include <array>

namespace warpgrade {

std::span<const ExportFormat> export_formats() {
  static constexpr std::array formats = {
#define EXPORT_FORMAT(name, is_text) ExportFormat{#name, is_text, export_##name},
#include "output/exports/format_list.inc"
#undef EXPORT_FORMAT
  };
  return formats;
}

}  // namespace warpgrade
