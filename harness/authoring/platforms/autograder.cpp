#include "authoring/platforms/autograder.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "authoring/kit_output.hpp"
#include "authoring/program_archive.hpp"
#include "system/errors.hpp"

namespace warpgrade {
namespace {

// The simulator takes up to 8 times the buffers' size, and the data file and the answers hold them again.
// An estimate touches little but the inputs.
double megabytes_to_run(const Task& task, const Case& test_case) {
  const double copies = test_case.timed ? 3 : 11;
  constexpr double programs_mb = 128;
  double bytes = 0;
  for (const Buffer& buffer : task.buffers)
    bytes += static_cast<double>(element_count(buffer, test_case) * size_of(buffer.type));
  return programs_mb + copies * bytes / 0x1p20;
}

bool is_scored_by_estimate(const Task& task, const Case& test_case) {
  return std::ranges::any_of(task.rubric, [&](const Criterion& criterion) {
    const auto* speed = std::get_if<SpeedTest>(&criterion.test);
    return speed != nullptr && !speed->estimated_on.empty() && speed->case_name == test_case.name;
  });
}

KitSpecPlan plan_for_container(const Task& task, unsigned container_mb, std::vector<std::string>& warnings) {
  // The submission must meet its own limit before the container does.
  KitSpecPlan plan{.memory_mb = std::min(task.limits.memory_mb, container_mb / 2)};
  for (const Case& test_case : task.cases) {
    const double needed = megabytes_to_run(task, test_case);
    const bool runs = !test_case.timed || is_scored_by_estimate(task, test_case);
    if (runs && needed <= container_mb) continue;
    plan.withheld.insert(test_case.name);
    if (!runs) continue;
    if (!test_case.fallback && !test_case.timed) {
      throw InputError(fmt::format(
          "case '{}' may need {:.0f} MB and the container has {}; shrink the case, or choose a larger "
          "container and give its size with --memory",
          test_case.name, needed, container_mb));
    }
    warnings.push_back(
        fmt::format("the {} case '{}' does not fit {} MB; points that depend on it will wait for staff",
                    test_case.timed ? "timed" : "fallback", test_case.name, container_mb));
  }
  return plan;
}

}  // namespace

Autograder make_autograder(const HostedGrader& platform, const KitMaker& maker,
                           const AutograderChoices& choices) {
  Autograder autograder;
  AutograderParts parts{.maker = maker, .values = template_values(maker)};
  parts.values["ubuntu"] = platform.ubuntu;
  parts.values["image"] = choices.image.empty() ? platform.default_image : choices.image;
  KitSpecPlan plan = plan_for_students(maker.task);
  if (platform.readers == Readers::staff) {
    plan = plan_for_container(maker.task, choices.memory_mb > 0 ? choices.memory_mb : platform.memory_mb,
                              autograder.warnings);
    parts.kit = make_kit(maker, plan, {});
  }
  ProgramArchive program = pack_program(platform.ubuntu);
  if (!program.warning.empty()) autograder.warnings.push_back(program.warning);
  parts.program = std::move(program.bytes);
  autograder.files = platform.files(parts);
  if (platform.readers == Readers::staff)
    autograder.files.merge(autograder_record(platform.name, autograder.files));

  Task hosted = maker.task;
  for (Case& test_case : hosted.cases) test_case.withheld = plan.withheld.contains(test_case.name);
  autograder.instructions = platform.instructions(hosted, parts);
  return autograder;
}

void add_below(const std::string& folder, const Sources& files, Sources& into) {
  for (const auto& [name, content] : files) into[fs::path(folder) / name] = content;
}

}  // namespace warpgrade
