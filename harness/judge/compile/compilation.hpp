// One run of the compiler and the linker, without the cache.
#pragma once

#include "judge/compile/build.hpp"

namespace warpgrade {

// For nvcc. A course's own build takes only those that decide the kind of code, and chooses the rest.
std::vector<std::string> compiler_flags(const BuildRequest& request);
std::vector<std::string> code_generation_flags(const BuildRequest& request);
std::vector<std::string> architecture_flags(const BuildRequest& request);

struct CourseObject {
  std::string code;
  std::string log;
  std::string root;  // what its sources' paths start with in debug information
  bool relocatable = false;
};

// Compiles one of the course's sources, for a request that has none of its own.
std::optional<CourseObject> compile_alone(const fs::path& scratch, const Toolkit& toolkit,
                                          const Confinement& confinement, const BuildRequest& request,
                                          const std::string& source, bool relocatable);

// The module is left in `scratch`. Throws GraderFault where the machine, not the source, is at fault.
Build compile_in(const fs::path& scratch, const Toolkit& toolkit, const Confinement& confinement,
                 const BuildRequest& request);

}  // namespace warpgrade
