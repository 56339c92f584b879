// A platform that grades each upload as it arrives. To add one, write its file and its templates, and list
// it in platform.cpp.
#pragma once

#include <span>

#include "authoring/make_kit.hpp"
#include "authoring/platforms/hosted_result.hpp"

namespace warpgrade {

// What a platform's files are made from.
struct AutograderParts {
  const KitMaker& maker;
  Sources kit;          // with the hidden cases; empty if students can read the platform's files
  std::string program;  // warpgrade as an archive
  // template_values(), with {{ubuntu}} and {{image}}.
  std::map<std::string, std::string> values;
};

enum class Readers : std::uint8_t { staff, students };

struct HostedGrader {
  std::string_view name;  // as in --gradescope
  std::string_view title;
  Readers readers = Readers::staff;  // of its files, which hold hidden cases only if that is staff
  bool is_zip = false;               // else a folder
  bool has_staff_log = false;        // students cannot read the grader's standard error
  unsigned memory_mb = 0;            // of its containers, unless the course has set another size
  std::string_view ubuntu;           // the release that it runs
  std::string_view default_image;    // empty unless its files name a container image

  Sources (*files)(const AutograderParts& parts) = nullptr;
  // What staff do with the files. `task` is as the platform will see it.
  std::string (*instructions)(const Task& task, const AutograderParts& parts) = nullptr;

  // These give the text that the platform reads.
  std::string (*graded)(const HostedResult& result) = nullptr;
  std::string (*empty_upload)(const Task& task, const std::string& message) = nullptr;
  // Null if a run that leaves no result shows as a failure there, and not as a zero.
  std::string (*grader_failed)(const Task& task, const std::string& message) = nullptr;
};

extern const HostedGrader gradescope_platform;
extern const HostedGrader autolab_platform;
extern const HostedGrader prairielearn_platform;
extern const HostedGrader github_classroom_platform;

std::span<const HostedGrader* const> all_platforms();
// Throws InputError if there is none of that name.
const HostedGrader& platform_named(std::string_view name);

}  // namespace warpgrade
