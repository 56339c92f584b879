#include "report/export.hpp"

#include <csv.h>

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "grading/result_json.hpp"
#include "text/strings.hpp"

namespace warpgrade {
namespace {

std::string csv_field(std::string text) {
  // A spreadsheet would run these as a formula.
  if (!trim(text).empty() && contains("=+-@", trim(text).substr(0, 1))) text = fmt::format("'{}", text);
  if (text.find_first_of(",;\"\r\n\t") == std::string::npos) return text;
  std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '\0');
  csv_write(quoted.data(), quoted.size(), text.data(), text.size());
  return quoted;
}

std::string csv_row(const std::vector<std::string>& fields) {
  std::string row;
  for (const std::string& field : fields) row += csv_field(field) + ",";
  row.back() = '\n';
  return row;
}

// Criteria have columns only where all rows are of one task.
std::vector<std::string> criterion_columns(const std::vector<Grading>& gradings) {
  std::vector<std::string> ids;
  for (const Grading& grading : gradings) {
    if (grading.result.task != gradings.front().result.task) return {};
    for (const CriterionResult& criterion : grading.result.criteria) {
      if (std::ranges::count(ids, criterion.id) == 0) ids.push_back(criterion.id);
    }
  }
  return ids;
}

Json grading_json(const Grading& grading) {
  Json json = {{"student", grading.student}, {"attempt", grading.attempt}, {"graded_at", grading.graded_at}};
  json.update(Json(grading.result));
  return json;
}

}  // namespace

std::string export_csv(const std::vector<Grading>& gradings) {
  const std::vector<std::string> ids = criterion_columns(gradings);
  std::vector<std::string> heading = {"student", "task",  "status",  "score",     "max",
                                      "pending", "bonus", "attempt", "graded_at", "gpu"};
  for (const std::string& id : ids) heading.push_back("points:" + id);
  std::string text = csv_row(heading);
  for (const Grading& grading : gradings) {
    const Result& result = grading.result;
    std::vector<std::string> row = {grading.student,
                                    result.task,
                                    std::string(name_of(result.status)),
                                    short_number(result.score),
                                    short_number(result.max),
                                    short_number(result.pending),
                                    short_number(result.bonus),
                                    std::to_string(grading.attempt),
                                    grading.graded_at,
                                    result.provenance.gpu};
    for (const std::string& id : ids) {
      // Points that nobody has assessed are blank, not zero.
      const auto criterion = std::ranges::find(result.criteria, id, &CriterionResult::id);
      row.push_back(criterion == result.criteria.end() || (criterion->pending > 0 && criterion->points == 0)
                        ? ""
                        : short_number(criterion->points));
    }
    text += csv_row(row);
  }
  return text;
}

std::string export_json(const std::vector<Grading>& gradings) {
  Json grades = Json::array();
  for (const Grading& grading : gradings) grades.push_back(grading_json(grading));
  return json_text({{"schema", result_schema}, {"grades", std::move(grades)}}, 2) + "\n";
}

std::string history_json(const std::vector<Grading>& gradings) {
  Json json = grading_json(gradings.back());
  for (const Grading& grading : gradings) json["history"].push_back(grading_json(grading));
  return json_text(json, 2) + "\n";
}

std::span<const ExportFormat> export_formats() {
  static constexpr auto formats = std::to_array<ExportFormat>({{"csv", export_csv}, {"json", export_json}});
  return formats;
}

}  // namespace warpgrade
