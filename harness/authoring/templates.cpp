#include "authoring/templates.hpp"

#include <fmt/format.h>

#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

const std::map<std::string_view, std::string_view> template_texts = {
#include "authoring/template_table.inc"
};

}  // namespace

std::string from_template(std::string_view name, const std::map<std::string, std::string>& values) {
  std::string text(template_texts.at(name));
  for (const auto& [key, value] : values)
    text = replace_all(text, fmt::format("{}{}{}", "{{", key, "}}"), value);
  return text;
}

}  // namespace warpgrade
