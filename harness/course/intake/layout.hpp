// Layouts: how the names in a download tell whose each entry is. A new one is a function and a line in
// layout.cpp's table.
#pragma once

#include <functional>
#include <set>

#include "course/intake/entries.hpp"
#include "course/policy/moment.hpp"
#include "course/roster/person.hpp"

namespace warpgrade {

// What the name of one entry says.
struct Claim {
  std::string owner;           // the same for all that one person or team has handed in
  std::string origin;          // the part of the path that says all this
  std::vector<Person> people;  // several for a team
  std::string team;
  std::string file;  // its name within the submission; empty for the submission's own folder
  std::optional<Moment> time;
  bool marked_late = false;
  std::int64_t upload = 0;  // the platform's number for it, which grows with time; 0 if it has none
  std::string attempt;      // tells an owner's submissions apart, where a download may hold several
};

// Nothing if the name does not follow the layout.
using Layout = std::function<std::optional<Claim>(const Entry&)>;

struct LayoutContext {
  const std::vector<Entry>& entries;
  std::string task;
  std::set<std::string> canvas_ids;  // that the course knows
};

struct NamedLayout {
  std::string name;
  Layout claim;
};

std::vector<std::string> layout_names();
// The named one or, for an empty name, the one that most entries follow.
NamedLayout choose_layout(const std::string& name, const LayoutContext& context);

// The first part of a path.
std::string top_of(const std::string& path);
// The rest of it; empty if there is none.
std::string below_top(const std::string& path);

Layout plain_layout(const LayoutContext& context);
Layout canvas_layout(const LayoutContext& context);
Layout moodle_layout(const LayoutContext& context);
Layout gradescope_layout(const LayoutContext& context);
Layout blackboard_layout(const LayoutContext& context);
Layout brightspace_layout(const LayoutContext& context);
// The first pattern that fits an entry decides. Throws InputError if one is no pattern.
Layout pattern_layout(const std::vector<std::string>& patterns);

}  // namespace warpgrade
