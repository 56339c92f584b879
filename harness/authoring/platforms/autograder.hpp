// Makes the files that a platform needs to grade a task.
#pragma once

#include "authoring/platforms/platform.hpp"

namespace warpgrade {

// Whatever is 0 or empty is left to the platform's default.
struct AutograderChoices {
  unsigned memory_mb = 0;
  std::string image;
};

struct Autograder {
  Sources files;
  std::string instructions;
  std::vector<std::string> warnings;
};

// It never holds the reference. Throws InputError if a case that always runs would not fit the container.
Autograder make_autograder(const HostedGrader& platform, const KitMaker& maker,
                           const AutograderChoices& choices);

// Adds `files` to `into`, below `folder`.
void add_below(const std::string& folder, const Sources& files, Sources& into);

}  // namespace warpgrade
