// One mark's history and a list of changes, as JSON. The fields are a contract: more may be added, and none
// may change.
#pragma once

#include "course/marks/changes.hpp"
#include "course/marks/history.hpp"

namespace warpgrade {

// The mark, with every grading under "history".
std::string history_json(const MarkHistory& history);
std::string changes_json(const std::vector<MarkChange>& changes);
std::string downloads_json(const std::vector<DownloadRecord>& downloads);

}  // namespace warpgrade
