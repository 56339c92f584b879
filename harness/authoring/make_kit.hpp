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

// It withholds the hidden and the timed cases.
KitSpecPlan plan_for_students(const Task& task);

// A kit on that plan, with the statement, a how-to and a Colab notebook. A HOWTO.md among `files` goes at the
// end of the usual one. Throws InputError if one of the kit's files holds the reference.
Sources make_student_kit(const KitMaker& maker, Sources files);

// For templates: {{cuda}}, {{version}}, and {{setup}}, the arguments of prepare-host.
std::map<std::string, std::string> template_values(const KitMaker& maker);

}  // namespace warpgrade
