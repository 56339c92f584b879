// What a program that belongs to no task needs of the compiler, where its user has not said.
#pragma once

#include <array>

#include "judge/compile/build.hpp"

namespace warpgrade {

inline constexpr std::array<unsigned, 5> simulated_architectures = {75, 80, 86, 89, 90};

struct ArchitectureNeed {
  unsigned architecture = default_architecture;
  std::string feature;  // that asks for it
};

// The least that the text of the sources and headers asks for. Much of that would compile for an older one,
// and there be left out or take another path.
ArchitectureNeed architecture_named_in(const BuildRequest& request);

// Adds the flags for OpenMP and C++20 if the sources use them, unless the request has decided.
void add_needed_flags(BuildRequest& request);

struct FittedBuild {
  Build build;
  ArchitectureNeed need;
};

// Builds for the lowest of the architectures, which are in rising order, that the program can use. The
// compiler's errors have the last word.
FittedBuild build_for_any_of(const std::vector<unsigned>& architectures, const Toolkit& toolkit,
                             const Confinement& confinement, BuildRequest request);

}  // namespace warpgrade
