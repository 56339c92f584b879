#include "judge/scoring/result.hpp"

#include <algorithm>

#include "evidence/estimate_json.hpp"
#include "evidence/stored_fields.hpp"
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

NLOHMANN_JSON_SERIALIZE_ENUM(ReviewCause, {{ReviewCause::undecided_criterion, "undecided-criterion"},
                                           {ReviewCause::grader_fault, "grader-fault"},
                                           {ReviewCause::implausible_time, "implausible-time"},
                                           {ReviewCause::doubtful_answer_source, "doubtful-answer-source"},
                                           {ReviewCause::unsupported, "unsupported"}})

NLOHMANN_JSON_SERIALIZE_ENUM(TimeKind, {{TimeKind::none, "none"},
                                        {TimeKind::measured, "measured"},
                                        {TimeKind::estimated, "estimated"}})

WARPGRADE_STORED_FIELDS(CriterionResult) {
  field("id", value.id);
  field("title", value.title);
  field("status", value.status);
  field("points", value.points);
  field("max", value.max);
  field("pending", value.pending);
  field("bonus", value.bonus);
  field("reason", value.reason);
  field("manual", value.manual);
  field.if_set("time", value.time_kind);
}

WARPGRADE_STORED_FIELDS(CaseResult) {
  field("name", value.name);
  field("status", value.status);
  field("hidden", value.hidden);
  field("backend", value.backend);
  field("sizes", value.sizes);
  field("printed", value.printed);
  field("counters", value.counters);
}

WARPGRADE_STORED_FIELDS(TimeResult) {
  field("case_name", value.case_name);
  field("ms", value.ms);
  field("reference_ms", value.reference_ms);
  field("ratio", value.ratio);
  field("rate", value.rate);
  field("unit", value.unit);
  field("share_of_limit", value.share_of_limit);
  field("speedup", value.speedup);
}

namespace stored {
WARPGRADE_STORED_FIELDS(Result) {
  field("task", value.task);
  field("status", value.status);
  field.if_set("review_cause", value.review_cause);
  field("score", value.score);
  field("max", value.max);
  field("pending", value.pending);
  field("bonus", value.bonus);
  field("criteria", value.criteria);
  field("findings", value.findings);
  field("cases", value.cases);
  field("times", value.times);
  field.if_set("estimates", value.estimates);
  field("provenance", value.provenance);
}

}  // namespace stored

namespace {

// The first revision of the judge stored no cause, so it is read from the findings.
ReviewCause inferred_review_cause(const Result& result) {
  if (has_kind(result.findings, FindingKind::grader_fault)) return ReviewCause::grader_fault;
  if (has_kind(result.findings, FindingKind::not_on_device)) return ReviewCause::doubtful_answer_source;
  return has_kind(result.findings, FindingKind::unsupported) ? ReviewCause::unsupported
                                                             : ReviewCause::implausible_time;
}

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
    if (result.status == Status::review && result.review_cause == ReviewCause::none)
      result.review_cause = inferred_review_cause(result);
    return result;
  } catch (const Json::exception& error) {
    throw GraderFault(std::string("a stored result is damaged: ") + error.what());
  }
}

}  // namespace warpgrade
