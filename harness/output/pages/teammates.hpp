// Keeps teammates' names and logins off a student's page. A team's file is often named after the member who
// handed it in, and every member's page lists it.
#pragma once

#include "course/marks/mark.hpp"
#include "output/pages/view.hpp"
#include "task/task.hpp"

namespace warpgrade {

// From a file's own name to the one that the page shows.
using FileAliases = std::map<std::string, std::string>;

// "submission.cu", "submission-2.cu" and so on, for the files whose paths name another member of the team.
FileAliases aliases_for_team_files(const Sources& sources, const Mark& mark, const Directory& directory);

// Replaces the names in every text, since a compiler's message may hold one too.
void apply_aliases(PageView& view, const FileAliases& aliases);

}  // namespace warpgrade
