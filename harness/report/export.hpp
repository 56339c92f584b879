// Grades as files for other programs. A format is one function and one line of the table.
#pragma once

#include "gradebook/gradebook.hpp"

namespace warpgrade {

struct ExportFormat {
  std::string_view name;
  std::string (*write)(const std::vector<Grading>& gradings);
};

std::span<const ExportFormat> export_formats();

std::string export_csv(const std::vector<Grading>& gradings);
std::string export_json(const std::vector<Grading>& gradings);

// The latest grading, with all of them under "history".
std::string history_json(const std::vector<Grading>& gradings);

}  // namespace warpgrade
