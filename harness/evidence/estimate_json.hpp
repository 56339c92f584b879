// The JSON form of an estimate, as commands print it and as evidence and results store it.
#pragma once

#include "evidence/estimate.hpp"
#include "evidence/json.hpp"

namespace warpgrade {

void to_json(Json& json, const KernelEstimate& value);
void from_json(const Json& json, KernelEstimate& value);
void to_json(Json& json, const CaseEstimate& value);
void from_json(const Json& json, CaseEstimate& value);
void to_json(Json& json, const EstimateDoubt& doubt);
void from_json(const Json& json, EstimateDoubt& doubt);

}  // namespace warpgrade
