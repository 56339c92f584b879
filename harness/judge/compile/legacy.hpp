// Code from old slides: shims for what can still work, hints for what cannot.
// A shim could break valid code, so it is added only after an error has named it.
#pragma once

#include <span>

#include "task/task.hpp"

namespace warpgrade {

struct Shim {
  std::vector<std::string_view> errors;     // any of these in the compiler's output calls for it
  std::vector<std::string_view> spellings;  // to find the line for the note
  std::string_view code;
  std::string_view header;  // the file that it stands in for; if empty, the code goes before the source
  std::string_view message;
  std::string_view hint;
};

std::span<const Shim> all_shims();
std::vector<const Shim*> shims_named_by(const std::string& log);
Finding legacy_note(const Shim& shim, const Sources& sources);

// Converts to UTF-8, if legacy code is accepted, with a note for each file that was not.
Sources decode_sources(const Sources& sources, bool accepts_legacy, std::vector<Finding>& findings);

void note_pause_calls(const Sources& sources, const std::vector<std::string>& imports,
                      std::vector<Finding>& findings);

// What to do about a compiler error, if it is a well-known one; else empty.
std::string hint_for_error(std::string_view message, std::string_view source_line);

// Points the finding at the first line that holds any of the spellings. It decides no verdict, only a place.
void place_at_first(const std::vector<std::string_view>& spellings, const Sources& sources, Finding& finding);

}  // namespace warpgrade
