// A result as SARIF 2.1.0, which editors and CI services show beside the lines of code.
#pragma once

#include <map>

#include "judge/scoring/result.hpp"
#include "task/task.hpp"

namespace warpgrade {

// Where each source is on disk, by its name in the submission.
using SourcePaths = std::map<std::string, fs::path>;

// Looks for each source in and beside the files and folders that were named. The paths are relative to the
// current folder, which in CI is the repository's root.
SourcePaths locate_sources(const Sources& sources, const std::vector<fs::path>& named);

std::string render_sarif(const Result& result, const SourcePaths& paths);

}  // namespace warpgrade
