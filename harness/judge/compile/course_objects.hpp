// The objects of a course's own sources, which are compiled once for a whole class.
#pragma once

#include "judge/compile/compilation.hpp"

namespace warpgrade {

// Takes it from the cache if it is there. It is compiled where no submission's file is, so no submission can
// change what the others get. Gives nothing for a source that needs a submission's files.
std::optional<CourseObject> course_object(const Toolkit& toolkit, const Confinement& confinement,
                                          const BuildRequest& request, const std::string& source,
                                          bool relocatable);

}  // namespace warpgrade
