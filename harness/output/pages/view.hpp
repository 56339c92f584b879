// What a page's template is filled with. The templates are in reports/, and escape every text.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace warpgrade {

// In a template, an empty text is false, and a list NAME brings a flag has_NAME.
struct PageView {
  std::map<std::string, std::string> texts;
  std::map<std::string, std::vector<PageView>> lists;

  PageView& add(const std::string& list, std::map<std::string, std::string> item) {
    return lists[list].emplace_back(PageView{std::move(item)});
  }
};

enum class Template : std::uint8_t { student, task, course };

// One self-contained HTML file.
std::string render_page(Template page, const PageView& view);

// For a text that stands for a flag.
inline std::string flag(bool is_set) {
  return is_set ? "yes" : "";
}
// From 0 to 100, for a bar's length.
std::string percent(double part, double whole);
// "950", "12.3 k", "4.5 M".
std::string compact_number(double value);

}  // namespace warpgrade
