#include "judge/scoring/result.hpp"

#include <algorithm>

#include "evidence/json_fields.hpp"
#include "judge/scoring/result_json.hpp"
#include "system/errors.hpp"

namespace warpgrade {
namespace {

constexpr std::array<std::string_view, 3> status_names = {"graded", "pending", "review"};
constexpr std::array<std::string_view, 5> verdict_names = {"passed", "partial", "failed", "pending",
                                                           "review"};

// An unknown name reads as the last value, which is `review`.
template <typename Enum, std::size_t count>
Enum value_named(const std::array<std::string_view, count>& names, const Json& name) {
  return static_cast<Enum>(std::find(names.begin(), names.end() - 1, name.get<std::string>()) -
                           names.begin());
}

}  // namespace

std::string_view name_of(Status status) {
  return status_names.at(static_cast<std::size_t>(status));
}

std::string_view name_of(Verdict verdict) {
  return verdict_names.at(static_cast<std::size_t>(verdict));
}

bool Result::has_lost_points() const {
  constexpr double rounding = 0.005;
  return score + pending < max - rounding;
}

void to_json(Json& json, const Status& status) {
  json = name_of(status);
}
void to_json(Json& json, const Verdict& verdict) {
  json = name_of(verdict);
}
void from_json(const Json& json, Status& status) {
  status = value_named<Status>(status_names, json);
}
void from_json(const Json& json, Verdict& verdict) {
  verdict = value_named<Verdict>(verdict_names, json);
}

WARPGRADE_JSON_FIELDS(CriterionResult, id, title, status, points, max, pending, bonus, reason, manual)
WARPGRADE_JSON_FIELDS(CaseResult, name, status, hidden, backend, sizes, printed, counters)
WARPGRADE_JSON_FIELDS(TimeResult, case_name, ms, reference_ms, ratio, rate, unit, share_of_limit, speedup)

namespace stored {
WARPGRADE_JSON_FIELDS(Result, task, status, score, max, pending, bonus, criteria, findings, cases, times,
                      provenance)
}  // namespace stored

namespace {

void drop_empty_fractions(Json& json) {
  if (json.is_number_float()) json = json_number(json.get<double>());
  if (!json.is_structured()) return;
  for (Json& part : json) drop_empty_fractions(part);
}

}  // namespace

void to_json(Json& json, const Result& result) {
  json["schema"] = result_schema;
  stored::to_json(json, result);
  drop_empty_fractions(json);
}

std::string encode_result(const Result& result, int indent) {
  return json_text(result, indent);
}

Result decode_result(std::string_view text) {
  try {
    Result result;
    stored::from_json(Json::parse(text), result);
    return result;
  } catch (const Json::exception& error) {
    throw GraderFault(std::string("a stored result is damaged: ") + error.what());
  }
}

}  // namespace warpgrade
