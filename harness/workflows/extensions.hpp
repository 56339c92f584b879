// Enters the extensions that Moodle has granted as adjustments, so that `show` lists them and they can be
// undone.
#pragma once

#include "course/gradebook/gradebook.hpp"
#include "course/intake/matching.hpp"

namespace warpgrade {

// The task must be in the gradebook. Entering the same dates again adds nothing, even after they were undone.
// `remarks` gains a line for each date that is entered or passed over.
void record_extensions(Gradebook& gradebook, const std::string& task,
                       const std::vector<PlatformDeadline>& deadlines, std::vector<Remark>& remarks);

}  // namespace warpgrade
