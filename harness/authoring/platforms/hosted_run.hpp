// Grades the one upload in a platform's container.
#pragma once

#include "authoring/platforms/platform.hpp"

namespace warpgrade {

struct HostedRun {
  std::string report;     // for the platform to read
  std::string staff_log;  // empty where students could read it
};

// `task` is an autograder's kit. A process that runs as root is `nobody` afterwards. Throws if the grader
// fails and the platform has no report for that.
HostedRun grade_hosted(const HostedGrader& platform, const Task& task, const fs::path& upload);

}  // namespace warpgrade
