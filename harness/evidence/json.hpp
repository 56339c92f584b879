// The JSON form of evidence, as the simulator reports it and the gradebook and cache store it.
// Fields can be added without a migration: see stored_fields.hpp and revision.hpp.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "evidence/evidence.hpp"

namespace warpgrade {

using Json = nlohmann::ordered_json;

void to_json(Json& json, const Finding& value);
void from_json(const Json& json, Finding& value);
void to_json(Json& json, const Counters& counters);
void from_json(const Json& json, Counters& counters);
void to_json(Json& json, const Profile& value);
void from_json(const Json& json, Profile& value);
void to_json(Json& json, const Provenance& value);
void from_json(const Json& json, Provenance& value);

// Bytes that are not UTF-8 are replaced, never an error. A negative indent gives one line.
std::string json_text(const Json& json, int indent = -1);

// A whole number is written without a fraction.
Json json_number(double value);

std::string encode_evidence(const Evidence& evidence);
// Throws GraderFault if the text is damaged or of a newer format.
Evidence decode_evidence(std::string_view text);

}  // namespace warpgrade
