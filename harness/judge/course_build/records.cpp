#include "judge/course_build/records.hpp"

#include <nlohmann/json.hpp>

namespace warpgrade {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ToolSettings, nvcc, host_compiler, include_folder, library_folder,
                                   wrappers, project, precompiled, records, flags, link_flags,
                                   architecture_flags, architecture, accepts_legacy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompileRecord, project, inputs, undefined, shims, log)

namespace {

std::string record_text(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <typename Value>
bool parse_record(std::string_view text, Value& value) {
  try {
    nlohmann::json::parse(text).get_to(value);
    return true;
  } catch (const nlohmann::json::exception&) {
    return false;
  }
}

}  // namespace

std::string encode(const ToolSettings& settings) {
  return record_text(settings);
}

std::string encode(const CompileRecord& record) {
  return record_text(record);
}

bool decode(std::string_view text, ToolSettings& settings) {
  return parse_record(text, settings);
}

bool decode(std::string_view text, CompileRecord& record) {
  return parse_record(text, record);
}

}  // namespace warpgrade
