// Declares the JSON form of a message between our own processes from a list of its members. What is stored
// needs keys that survive a rename: see stored_fields.hpp.
#pragma once

#include <optional>

#include <nlohmann/json.hpp>

#include "evidence/json.hpp"

#define WARPGRADE_FIELD_TO_JSON(field) json[#field] = value.field;
#define WARPGRADE_FIELD_FROM_JSON(field) \
  if (json.contains(#field)) json.at(#field).get_to(value.field);

// The library's own macros, in the oldest version supported, neither keep the order nor allow absent fields.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WARPGRADE_JSON_FIELDS(Type, ...)                                              \
  void to_json(Json& json, const Type& value) {                                       \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(WARPGRADE_FIELD_TO_JSON, __VA_ARGS__))   \
  }                                                                                   \
  void from_json(const Json& json, Type& value) {                                     \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(WARPGRADE_FIELD_FROM_JSON, __VA_ARGS__)) \
  }
// NOLINTEND(bugprone-macro-parentheses)

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(warpgrade::Json& json, const std::optional<T>& value) {
    json = value ? warpgrade::Json(*value) : warpgrade::Json(nullptr);
  }
  static void from_json(const warpgrade::Json& json, std::optional<T>& value) {
    value = json.is_null() ? std::nullopt : std::optional<T>(json.get<T>());
  }
};
