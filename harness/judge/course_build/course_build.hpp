// Builds a submission with the course's own command, such as make, in a sandbox.
#pragma once

#include "judge/compile/course_project.hpp"

namespace warpgrade {

// Like compile_in(), for a request whose course has a build command. The objects of the course's own sources
// are kept from the reference's build, so a class compiles them once.
Build run_course_build(const fs::path& scratch, const Toolkit& toolkit, const Confinement& confinement,
                       const BuildRequest& request);

}  // namespace warpgrade
