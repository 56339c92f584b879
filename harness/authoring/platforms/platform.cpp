#include "authoring/platforms/platform.hpp"

#include <array>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {

std::span<const HostedGrader* const> all_platforms() {
  static constexpr std::array platforms = {&gradescope_platform, &autolab_platform, &prairielearn_platform,
                                           &github_classroom_platform};
  return platforms;
}

const HostedGrader& platform_named(std::string_view name) {
  std::vector<std::string> names;
  for (const HostedGrader* platform : all_platforms()) {
    if (platform->name == name) return *platform;
    names.emplace_back(platform->name);
  }
  throw InputError(fmt::format("there is no platform '{}'{}", name, suggest(name, names)));
}

}  // namespace warpgrade
