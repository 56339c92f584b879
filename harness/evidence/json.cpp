#include "evidence/json.hpp"

#include <cmath>

#include "evidence/json_fields.hpp"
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

WARPGRADE_JSON_FIELDS(Place, file, line, note)
WARPGRADE_JSON_FIELDS(LineProfile, file, line, counters)
WARPGRADE_JSON_FIELDS(KernelProfile, name, symbol, grid, block, counters, lines)
WARPGRADE_JSON_FIELDS(TimelineEntry, name, engine, stream, start, end, file, line)
WARPGRADE_JSON_FIELDS(Profile, totals, kernels, timeline)
WARPGRADE_JSON_FIELDS(Timing, milliseconds, reference_milliseconds, status, doubt, share_of_limit,
                      sequential_milliseconds)
WARPGRADE_JSON_FIELDS(MismatchMap, buffer, rows, columns, is_matrix, width, cells)
WARPGRADE_JSON_FIELDS(CaseRun, outcome, completed, findings, printed, profile, reference_counters, timing,
                      mismatches)
WARPGRADE_JSON_FIELDS(Provenance, task_hash, seed, toolkit, grader, gpu)
WARPGRADE_JSON_FIELDS(Evidence, provenance, built, findings, simulated, on_gpu, answer_source)

void to_json(Json& json, const Finding& finding) {
  json["kind"] = name_of(finding.kind);
  json["severity"] = name_of(finding.severity);
  json["file"] = finding.file;
  json["line"] = finding.line;
  json["related"] = finding.related;
  json["case"] = finding.case_name;
  json["message"] = finding.message;
  json["hint"] = finding.hint;
  json["count"] = finding.count;
  if (!finding.kernel.empty()) json["kernel"] = finding.kernel;
  if (!finding.block.empty()) json["block"] = finding.block;
  if (!finding.thread.empty()) json["thread"] = finding.thread;
  if (!finding.buffer.empty()) json["buffer"] = finding.buffer;
  if (finding.by_wall_clock) json["by_wall_clock"] = true;
  if (finding.index) json["index"] = *finding.index;
}

void from_json(const Json& json, Finding& finding) {
  finding.kind = kind_named(json.at("kind").get<std::string>()).value_or(FindingKind::grader_fault);
  finding.severity = severity_named(json.at("severity").get<std::string>()).value_or(Severity::error);
  const auto read = [&](const char* key, auto& field) {
    if (json.contains(key)) json.at(key).get_to(field);
  };
  read("file", finding.file);
  read("line", finding.line);
  read("related", finding.related);
  read("case", finding.case_name);
  read("message", finding.message);
  read("hint", finding.hint);
  read("count", finding.count);
  read("kernel", finding.kernel);
  read("block", finding.block);
  read("thread", finding.thread);
  read("buffer", finding.buffer);
  read("index", finding.index);
  read("by_wall_clock", finding.by_wall_clock);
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
  return json_text(evidence);
}

Evidence decode_evidence(std::string_view text) {
  try {
    return Json::parse(text).get<Evidence>();
  } catch (const Json::exception& error) {
    throw GraderFault(std::string("stored evidence is damaged: ") + error.what());
  }
}

}  // namespace warpgrade
