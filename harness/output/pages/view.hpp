// Fills a page's Mustache template with texts and lists. The templates are in reports/, and escape every
// text.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace warpgrade {

using PageTexts = std::map<std::string, std::string>;

// In a template, an empty text is false, and a list NAME brings a flag has_NAME. Mustache looks for a name
// that an item lacks in the enclosing items, so an item that shares a name with them must always set it.
struct PageView {
  PageTexts texts;
  std::map<std::string, std::vector<PageView>> lists;

  // Appends an item to a list. The reference holds until that list grows again.
  PageView& add(const std::string& list, PageTexts item) {
    return lists[list].emplace_back(PageView{std::move(item)});
  }
};

enum class PageTemplate : std::uint8_t { student, task, course };

// One self-contained HTML file.
std::string render_page(PageTemplate page, const PageView& view);

// The text that makes a template's section true or false.
inline std::string flag(bool is_set) {
  return is_set ? "yes" : "";
}
// From 0 to 100, for a bar's length.
std::string percent(double part, double whole);
// "950", "12.3 k", "4.5 M".
std::string compact_number(double value);

}  // namespace warpgrade
