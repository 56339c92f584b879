// Chooses a submission's sources among the files of an upload, in the same way for every command.
#pragma once

#include "course/intake/upload.hpp"

namespace warpgrade {

// Leaves `upload.files` with the sources, each name once and each safe to write beside the others.
void select_sources(Upload& upload, const SubmissionRules& rules);

// The steps.
// notebook_files.cpp: puts the files that each notebook's cells write in the notebook's place.
void open_notebooks(Upload& upload, const SubmissionRules& rules);
// notebook_files.cpp: a notebook often holds several exercises. Of its files, only those stay that the entry
// needs.
void keep_needed_cells(Upload& upload, const SubmissionRules& rules);
// submitted_files.cpp: keeps only the files that `submit` names, and gives them those names.
void keep_submitted_files(Upload& upload, const SubmissionRules& rules);

}  // namespace warpgrade
