// Makes a kit: a task with the reference's results in place of the reference.
#pragma once

#include "authoring/kit_spec.hpp"
#include "judge/assessor.hpp"

namespace warpgrade {

struct KitMaker {
  const Task& task;
  Assessor& assessor;
  const Toolkit& toolkit;
  unsigned threads = 1;
};

// Adds the spec, its files and the expected results to `files`. The kit holds the secret seed only if it
// holds a hidden case. Throws InputError if the reference is broken.
Sources make_kit(const KitMaker& maker, const KitSpecPlan& plan, Sources files);

// Without hidden and timed cases, and with the statement, a how-to and a Colab notebook. Throws InputError if
// one of its files holds the reference.
Sources make_student_kit(const KitMaker& maker, bool with_program);

inline constexpr const char* program_archive_name = "warpgrade.tar.gz";

// The running installation as a relocatable archive, without the bundled tasks.
std::string program_archive();

}  // namespace warpgrade
