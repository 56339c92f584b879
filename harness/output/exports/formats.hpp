// Marks as files for other programs. A format is one file, and one line of format_list.inc.
#pragma once

#include <span>

#include "output/exports/selection.hpp"

namespace warpgrade {

#define EXPORT_FORMAT(name, is_text) void export_##name(const Selection& selection, const Sink& sink);
#include "output/exports/format_list.inc"
#undef EXPORT_FORMAT

struct ExportFormat {
  std::string_view name;
  bool is_text = true;
  void (*write)(const Selection& selection, const Sink& sink) = nullptr;
};

std::span<const ExportFormat> export_formats();

}  // namespace warpgrade
