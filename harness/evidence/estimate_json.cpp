#include "evidence/estimate_json.hpp"

#include <algorithm>

#include "evidence/stored_fields.hpp"

namespace warpgrade {
namespace {

constexpr auto doubt_names = std::to_array<std::string_view>(
    {"uneven-blocks", "skipped-input", "waiting-blocks", "unfinished", "extrapolated", "implausible"});
static_assert(doubt_names.size() == static_cast<std::size_t>(EstimateDoubt::implausible) + 1);

}  // namespace

void to_json(Json& json, const EstimateDoubt& doubt) {
  json = doubt_names.at(static_cast<std::size_t>(doubt));
}

// An unknown name reads as the last.
void from_json(const Json& json, EstimateDoubt& doubt) {
  doubt = static_cast<EstimateDoubt>(
      std::find(doubt_names.begin(), doubt_names.end() - 1, json.get<std::string>()) - doubt_names.begin());
}

WARPGRADE_STORED_FIELDS(LineEstimate) {
  field("file", value.file);
  field("line", value.line);
  field("ms", value.ms);
  field("limit", value.limit);
}

WARPGRADE_STORED_FIELDS(SpeedAdvice) {
  field("change", value.change);
  field("file", value.file);
  field("line", value.line);
  field("observation", value.observation);
  field("remedy", value.remedy);
  field("saved_ms", value.saved_ms);
}

WARPGRADE_STORED_FIELDS(KernelEstimate) {
  field("kernel", value.name);
  field("launches", value.launches);
  field("ms", value.ms);
  field("bound", value.bound);
  field("limit", value.limit);
  field("doubts", value.doubts);
  field("occupancy", value.occupancy);
  field("blocks", value.blocks);
  field("blocks_simulated", value.blocks_simulated);
  field("flops", value.flops);
  field("bytes", value.bytes);
  field("peak_flops_per_s", value.peak_flops_per_s);
  field("peak_bytes_per_s", value.peak_bytes_per_s);
  field("lines", value.lines);
  field("advice", value.advice);
}

namespace stored_estimate {
WARPGRADE_STORED_FIELDS(CaseEstimate) {
  field("case", value.case_name);
  field("gpu", value.own.gpu);
  field("ms", value.own.ms);
  field("reference_ms", value.reference_ms);
  field("gpu_validated", value.own.is_validated);
  field("copy_ms", value.own.copy_ms);
  field("doubts", value.own.doubts);
  field.if_set("obstacle", value.obstacle);
  field.if_set("own_fault", value.is_own_fault);
  field("kernels", value.own.kernels);
}
}  // namespace stored_estimate

// What is unknown is null, so that no reader takes it for a time.
void to_json(Json& json, const CaseEstimate& value) {
  for (const char* key : {"case", "gpu", "ms", "reference_ms", "ratio"}) json[key] = nullptr;
  stored_estimate::to_json(json, value);
  if (!value.obstacle.empty()) json["ms"] = nullptr;
  if (value.reference_ms <= 0) json["reference_ms"] = nullptr;
  if (value.ratio() > 0) json["ratio"] = value.ratio();
}

void from_json(const Json& json, CaseEstimate& value) {
  Json known = json;
  for (const char* key : {"ms", "reference_ms"}) {
    if (known[key].is_null()) known.erase(key);
  }
  stored_estimate::from_json(known, value);
}

}  // namespace warpgrade
