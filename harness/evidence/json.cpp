#include "evidence/json.hpp"

#include <cmath>

#include <fmt/format.h>

#include "evidence/estimate_json.hpp"
#include "evidence/revision.hpp"
#include "evidence/stored_fields.hpp"
#include "system/errors.hpp"

namespace warpgrade {

NLOHMANN_JSON_SERIALIZE_ENUM(Engine, {{Engine::compute, "compute"},
                                      {Engine::upload, "upload"},
                                      {Engine::download, "download"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Outcome, {{Outcome::unjudged, "unjudged"},
                                       {Outcome::right, "right"},
                                       {Outcome::wrong, "wrong"}})
NLOHMANN_JSON_SERIALIZE_ENUM(TimingStatus, {{TimingStatus::noisy, "noisy"},
                                            {TimingStatus::steady, "steady"},
                                            {TimingStatus::implausible, "implausible"}})
NLOHMANN_JSON_SERIALIZE_ENUM(AnswerSource, {{AnswerSource::unchecked, "unchecked"},
                                            {AnswerSource::device, "device"},
                                            {AnswerSource::host, "host"},
                                            {AnswerSource::doubtful, "doubtful"}})

void to_json(Json& json, const FindingKind& kind) {
  json = name_of(kind);
}

void from_json(const Json& json, FindingKind& kind) {
  kind = kind_named(json.get<std::string>()).value_or(FindingKind::grader_fault);
}

void to_json(Json& json, const Severity& severity) {
  json = name_of(severity);
}

void from_json(const Json& json, Severity& severity) {
  severity = severity_named(json.get<std::string>()).value_or(Severity::error);
}

void to_json(Json& json, const AnswerPattern& pattern) {
  json = name_of(pattern);
}

void from_json(const Json& json, AnswerPattern& pattern) {
  pattern = pattern_named(json.get<std::string>());
}

WARPGRADE_STORED_FIELDS(Place) {
  field("file", value.file);
  field("line", value.line);
  field("note", value.note);
  field.if_set("cell", value.cell);
}

WARPGRADE_STORED_FIELDS(Finding) {
  field("kind", value.kind);
  field("severity", value.severity);
  field("file", value.file);
  field("line", value.line);
  field("related", value.related);
  field("case", value.case_name);
  field("message", value.message);
  field("hint", value.hint);
  field("count", value.count);
  field.if_set("kernel", value.kernel);
  field.if_set("block", value.block);
  field.if_set("thread", value.thread);
  field.if_set("buffer", value.buffer);
  field.if_set("by_wall_clock", value.by_wall_clock);
  field.if_set("index", value.index);
  field.if_set("cell", value.cell);
  field.if_set("pattern", value.pattern);
  field.if_set("other_cases", value.other_cases);
  field.if_set("explains", value.explains);
  field.if_set("explanation", value.explanation);
  field.if_set("effects", value.effects);
}

WARPGRADE_STORED_FIELDS(LineProfile) {
  field("file", value.file);
  field("line", value.line);
  field("counters", value.counters);
}

WARPGRADE_STORED_FIELDS(KernelProfile) {
  field("name", value.name);
  field("symbol", value.symbol);
  field("grid", value.grid);
  field("block", value.block);
  field("counters", value.counters);
  field("lines", value.lines);
}

WARPGRADE_STORED_FIELDS(TimelineEntry) {
  field("name", value.name);
  field("engine", value.engine);
  field("stream", value.stream);
  field("start", value.start);
  field("end", value.end);
  field("file", value.file);
  field("line", value.line);
}

WARPGRADE_STORED_FIELDS(Profile) {
  field("totals", value.totals);
  field("kernels", value.kernels);
  field("timeline", value.timeline);
  field.if_set("launches", value.launches);
  field.if_set("contributing", value.contributing);
}

WARPGRADE_STORED_FIELDS(Timing) {
  field("milliseconds", value.milliseconds);
  field("reference_milliseconds", value.reference_milliseconds);
  field("status", value.status);
  field("doubt", value.doubt);
  field("share_of_limit", value.share_of_limit);
  field("sequential_milliseconds", value.sequential_milliseconds);
}

WARPGRADE_STORED_FIELDS(IndexRange) {
  field("first", value.first);
  field("last", value.last);
}

WARPGRADE_STORED_FIELDS(ImageComparison) {
  field("width", value.width);
  field("height", value.height);
  field("expected", value.expected);
  field("actual", value.actual);
  field("difference", value.difference);
}

WARPGRADE_STORED_FIELDS(MismatchMap) {
  field("buffer", value.buffer);
  field("rows", value.rows);
  field("columns", value.columns);
  field("is_matrix", value.is_matrix);
  field("width", value.width);
  field("cells", value.cells);
  field.if_set("wrong_count", value.wrong_count);
  field.if_set("wrong_ranges", value.wrong_ranges);
  field.if_set("range_count", value.range_count);
  field.if_set("images", value.images);
}

WARPGRADE_STORED_FIELDS(CaseRun) {
  field("outcome", value.outcome);
  field("completed", value.completed);
  field("findings", value.findings);
  field("printed", value.printed);
  field("profile", value.profile);
  field("reference_counters", value.reference_counters);
  field("timing", value.timing);
  field("mismatches", value.mismatches);
  field.if_set("checker_notes", value.checker_notes);
}

WARPGRADE_STORED_FIELDS(Cause) {
  field("fix", value.fix);
  field("runs", value.runs);
}

WARPGRADE_STORED_FIELDS(Provenance) {
  field("task_hash", value.task_hash);
  field("seed", value.seed);
  field("toolkit", value.toolkit);
  field("grader", value.grader);
  field("gpu", value.gpu);
  field("judge_revision", value.judge_revision);
}

WARPGRADE_STORED_FIELDS(NotebookCell) {
  field("notebook", value.notebook);
  field("cell", value.cell);
  field("file", value.file);
  field("first_line", value.first_line);
}

WARPGRADE_STORED_FIELDS(Evidence) {
  field("provenance", value.provenance);
  field("built", value.built);
  field("findings", value.findings);
  field("simulated", value.simulated);
  field("on_gpu", value.on_gpu);
  field.if_set("estimates", value.estimates);
  field("answer_source", value.answer_source);
  field.if_set("cause", value.cause);
  field.if_set("cause_sought", value.cause_sought);
  field.if_set("notebook_cells", value.notebook_cells);
}

void to_json(Json& json, const Counters& counters) {
  json = Json::object();
  for (const Counter counter : all_counters) {
    if (counters[counter] != 0) json[std::string(name_of(counter))] = json_number(counters[counter]);
  }
}

void from_json(const Json& json, Counters& counters) {
  for (const auto& item : json.items()) {
    if (const auto counter = counter_named(item.key())) counters[*counter] = item.value().get<double>();
  }
}

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json json_number(double value) {
  if (std::abs(value) < 0x1p53 && value == std::floor(value)) return static_cast<std::int64_t>(value);
  return value;
}

std::string encode_evidence(const Evidence& evidence) {
  Json json = {{"format", evidence_format}};
  to_json(json, evidence);
  json["counted"] = counted_names(evidence.uncounted);
  return json_text(json);
}

Evidence decode_evidence(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    const unsigned format = json.value("format", 1U);
    if (format > evidence_format) {
      throw GraderFault(
          fmt::format("stored evidence has format {}, and this warpgrade reads up to {}; upgrade to use it",
                      format, evidence_format));
    }
    auto evidence = json.get<Evidence>();
    evidence.uncounted = uncounted_by(format == 1 ? counted_in_format_1()
                                                  : json.at("counted").get<std::vector<std::string>>());
    return evidence;
  } catch (const Json::exception& error) {
    throw GraderFault(std::string("stored evidence is damaged: ") + error.what());
  }
}

}  // namespace warpgrade
