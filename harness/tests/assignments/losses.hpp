// What the tests of the bundled rubrics share.
#pragma once

#include "tests/support/testing.hpp"

namespace warpgrade::testing {

inline Result check_edited_reference(const std::string& task, const std::string& from,
                                     const std::string& to) {
  return check_source(task, edited(read_file(repository("reference") / (task + ".cu")), from, to));
}

// The criteria that have lost points.
inline std::string losses(const Result& result) {
  Words ids;
  for (const CriterionResult& scored : result.criteria) {
    if (!scored.bonus && scored.points + scored.pending < scored.max) ids.push_back(scored.id);
  }
  return fmt::format("{}", fmt::join(ids, " "));
}

}  // namespace warpgrade::testing
