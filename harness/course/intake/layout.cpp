#include "course/intake/layout.hpp"

#include <algorithm>
#include <array>

#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

struct KnownLayout {
  std::string_view name;
  Layout (*make)(const LayoutContext&);
};

// The least particular comes last.
constexpr auto known_layouts = std::to_array<KnownLayout>({{"moodle", moodle_layout},
                                                           {"gradescope", gradescope_layout},
                                                           {"blackboard", blackboard_layout},
                                                           {"brightspace", brightspace_layout},
                                                           {"canvas", canvas_layout},
                                                           {"plain", plain_layout}});

bool most_follow(const Layout& layout, const std::vector<Entry>& entries) {
  std::set<std::string> claimed;
  std::set<std::string> others;
  for (const Entry& entry : entries) {
    if (layout(entry)) {
      claimed.insert(top_of(entry.path));
    } else if (is_program_name(entry.path) || archive_stem(entry.path)) {
      others.insert(top_of(entry.path));
    }
  }
  return !claimed.empty() && claimed.size() >= others.size();
}

}  // namespace

std::string top_of(const std::string& path) {
  return path.substr(0, path.find('/'));
}

std::string below_top(const std::string& path) {
  return contains(path, "/") ? path.substr(path.find('/') + 1) : "";
}

std::vector<std::string> layout_names() {
  std::vector<std::string> names;
  names.reserve(known_layouts.size());
  for (const KnownLayout& layout : known_layouts) names.emplace_back(layout.name);
  return names;
}

NamedLayout choose_layout(const std::string& name, const LayoutContext& context) {
  for (const KnownLayout& known : known_layouts) {
    if (!name.empty() && known.name != name) continue;
    Layout layout = known.make(context);
    if (!name.empty() || most_follow(layout, context.entries))
      return {std::string(known.name), std::move(layout)};
  }
  return {"plain", plain_layout(context)};
}

Layout plain_layout(const LayoutContext& /*context*/) {
  return [](const Entry& entry) -> std::optional<Claim> {
    const std::string top = top_of(entry.path);
    Claim claim{.owner = top, .origin = top, .file = below_top(entry.path), .attempt = top};
    if (entry.path == top && !entry.is_folder) {
      const std::optional<std::string> stem = archive_stem(top);
      if (!stem && !is_program_name(top)) return std::nullopt;
      // "ada.cu.txt" has two endings.
      const std::size_t last = top.rfind('.');
      const bool has_two = contains(" .txt .json ", " " + lower_case(top.substr(last)) + " ");
      const std::size_t ending = has_two ? top.rfind('.', last - 1) : last;
      claim.owner = stem.value_or(top.substr(0, ending));
      claim.file = top;
    }
    claim.people = {{.ids = {{IdKind::label, claim.owner}}, .nickname = claim.owner}};
    return claim;
  };
}

}  // namespace warpgrade
