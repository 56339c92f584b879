#include "authoring/templates.hpp"

#include <fmt/format.h>

#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

const std::map<std::string_view, std::string_view> template_texts = {
    {
        "course.yaml",
#include "authoring/templates/course.yaml.inc"
    },
    {
        "gitignore",
#include "authoring/templates/gitignore.inc"
    },
    {
        "task.schema.json",
#include "authoring/templates/task.schema.json.inc"
    },
    {
        "function.yaml",
#include "authoring/templates/function.yaml.inc"
    },
    {
        "function.md",
#include "authoring/templates/function.md.inc"
    },
    {
        "function_reference.cu",
#include "authoring/templates/function_reference.cu.inc"
    },
    {
        "function_starter.cu",
#include "authoring/templates/function_starter.cu.inc"
    },
    {
        "function_example.cu",
#include "authoring/templates/function_example.cu.inc"
    },
    {
        "program.yaml",
#include "authoring/templates/program.yaml.inc"
    },
    {
        "program.md",
#include "authoring/templates/program.md.inc"
    },
    {
        "program_reference.cu",
#include "authoring/templates/program_reference.cu.inc"
    },
    {
        "program_starter.cu",
#include "authoring/templates/program_starter.cu.inc"
    },
    {
        "HOWTO.md",
#include "authoring/templates/HOWTO.md.inc"
    },
    {
        "colab.ipynb",
#include "authoring/templates/colab.ipynb.inc"
    },
    {
        "setup.sh",
#include "authoring/templates/setup.sh.inc"
    },
    {
        "run_autograder",
#include "authoring/templates/run_autograder.inc"
    },
};

}  // namespace

std::string from_template(std::string_view name, const std::map<std::string, std::string>& values) {
  std::string text(template_texts.at(name));
  for (const auto& [key, value] : values)
    text = replace_all(text, fmt::format("{}{}{}", "{{", key, "}}"), value);
  return text;
}

}  // namespace warpgrade
