// The JSON form of a result. Its fields are a contract: more may be added, and none may change.
#pragma once

#include "evidence/json.hpp"
#include "judge/scoring/result.hpp"

namespace warpgrade {

inline constexpr int result_schema = 1;

void to_json(Json& json, const Result& result);
std::string encode_result(const Result& result, int indent = -1);
// Throws GraderFault if the text is damaged.
Result decode_result(std::string_view text);

}  // namespace warpgrade
