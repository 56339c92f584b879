#include "output/pages/view.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <kainjow/mustache.hpp>

#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

namespace mustache = kainjow::mustache;

// In the order of the enumeration.
constexpr auto page_templates = std::to_array<std::string_view>({
#include "../reports/student.html.inc"
    ,
#include "../reports/task.html.inc"
    ,
#include "../reports/course.html.inc"
});

// A file that templates include, and the tag that stands for it. It cannot include another.
struct Partial {
  std::string_view tag;
  std::string_view text;
};

constexpr auto partials = std::to_array<Partial>({
    {
        "{{>head}}",
#include "../reports/_head.html.inc"
    },
    {
        "{{>histogram}}",
#include "../reports/_histogram.html.inc"
    },
    {
        "{{>search}}",
#include "../reports/_search.html.inc"
    },
    {
        "{{>follow_ups}}",
#include "../reports/_follow_ups.html.inc"
    },
    {
        "{{>findings}}",
#include "../reports/_findings.html.inc"
    },
    {
        "{{>mismatches}}",
#include "../reports/_mismatches.html.inc"
    },
    {
        "{{>estimates}}",
#include "../reports/_estimates.html.inc"
    },
    {
        "{{>timeline}}",
#include "../reports/_timeline.html.inc"
    },
    {
        "{{>source}}",
#include "../reports/_source.html.inc"
    },
    {
        "/* style.css */",
#include "../reports/style.css.inc"
    },
    {
        "/* student.css */",
#include "../reports/student.css.inc"
    },
    {
        "/* staff.css */",
#include "../reports/staff.css.inc"
    },
    {
        "/* table.js */",
#include "../reports/table.js.inc"
    },
});

// A page holds its style and script itself, so that it works alone and offline. Partials are pasted in here,
// because the library would parse one again each time that it is used.
mustache::mustache parsed_template(PageTemplate page) {
  std::string text(page_templates.at(static_cast<std::size_t>(page)));
  for (const Partial& partial : partials) text = replace_all(text, partial.tag, trim(partial.text));
  return {text};
}

void fill_data(mustache::data& data, const PageView& view) {
  for (const auto& [name, text] : view.texts)
    data.set(name, text.empty() ? mustache::data(false) : mustache::data(printable(text)));
  for (const auto& [name, items] : view.lists) {
    mustache::data list(mustache::data::type::list);
    for (const PageView& item : items) {
      mustache::data fields;
      fill_data(fields, item);
      list.push_back(fields);
    }
    data.set(name, list);
    data.set("has_" + name, !items.empty());
  }
}

}  // namespace

std::string render_page(PageTemplate page, const PageView& view) {
  thread_local std::map<PageTemplate, mustache::mustache> parsed;
  if (!parsed.contains(page)) parsed.emplace(page, parsed_template(page));
  mustache::data data;
  fill_data(data, view);
  std::string html = parsed.at(page).render(data);
  if (!parsed.at(page).is_valid())
    throw GraderFault("a page's template is broken: " + parsed.at(page).error_message());
  return html;
}

std::string percent(double part, double whole) {
  return short_number(whole > 0 ? std::clamp(100 * part / whole, 0.0, 100.0) : 0);
}

std::string compact_number(double value) {
  constexpr double first_shortened = 10'000;
  if (value < first_shortened) return short_number(value);
  const char* prefix = "kMGT";
  for (value /= 1000; value >= 999.5 && prefix[1] != '\0'; ++prefix) value /= 1000;
  return fmt::format("{:.3g}\u00a0{}", value, *prefix);
}

}  // namespace warpgrade
