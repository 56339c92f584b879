// The files of authoring/templates, which are built into the program.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace warpgrade {

// The template's text, with each "{{key}}" replaced by its value.
std::string from_template(std::string_view name, const std::map<std::string, std::string>& values = {});

}  // namespace warpgrade
