// The folder of compilers that a course's build uses in place of the toolkit's. The build can only read it.
#pragma once

#include "judge/compile/course_project.hpp"
#include "judge/course_build/records.hpp"

namespace warpgrade {

class Toolbox {
 public:
  // The build runs in `scratch`. `precompiled` holds the records and objects that it need not make again.
  Toolbox(const Toolkit& toolkit, const BuildRequest& request, const fs::path& scratch,
          const Sources& precompiled);

  const ToolSettings& settings() const { return settings_; }
  // Runs a shell command in the project's folder, with the wrappers first on PATH.
  Command command_for(const std::string& script) const;

 private:
  const Toolkit& toolkit_;
  fs::path scratch_;
  TempFolder folder_;
  ToolSettings settings_;
};

// A build script in which each compiler that is named by a path, as in $(CUDA_PATH)/bin/nvcc, is the one in
// `wrappers` instead.
std::string with_compilers_from(std::string script, const std::string& wrappers);

}  // namespace warpgrade
