// Declares the JSON form of a struct that outlives the process, with one line for each field:
//
//   WARPGRADE_STORED_FIELDS(Place) {
//     field("file", value.file);
//     field.if_set("cell", value.cell);  // left out while it is zero or empty
//   }
//
// Gradebooks hold the keys, so a key never changes, whatever its member is called. A key that is absent
// leaves its member at the default, which must therefore mean "not observed".
#pragma once

#include <type_traits>

#include "evidence/json_fields.hpp"

namespace warpgrade {

struct FieldWriter {
  Json& json;

  template <typename Member>
  void operator()(const char* key, const Member& member) const {
    json[key] = member;
  }

  template <typename Member>
  void if_set(const char* key, const Member& member) const {
    if constexpr (requires { member.empty(); }) {
      if (!member.empty()) json[key] = member;
    } else if (static_cast<bool>(member)) {
      json[key] = member;
    }
  }
};

struct FieldReader {
  const Json& json;

  template <typename Member>
  void operator()(const char* key, Member& member) const {
    if (json.contains(key)) json.at(key).get_to(member);
  }

  template <typename Member>
  void if_set(const char* key, Member& member) const {
    (*this)(key, member);
  }
};

}  // namespace warpgrade

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WARPGRADE_STORED_FIELDS(Type)                                                 \
  static void visit_fields(std::type_identity<Type>, auto& value, const auto& field); \
  void to_json(Json& json, const Type& value) {                                       \
    visit_fields(std::type_identity<Type>(), value, FieldWriter{json});               \
  }                                                                                   \
  void from_json(const Json& json, Type& value) {                                     \
    visit_fields(std::type_identity<Type>(), value, FieldReader{json});               \
  }                                                                                   \
  static void visit_fields(std::type_identity<Type>, auto& value, const auto& field)
// NOLINTEND(bugprone-macro-parentheses)
