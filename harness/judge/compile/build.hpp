// Compiles a submission into one shared object, which both back ends load.
// Only main or the call stub is visible in it, so the student's other names cannot collide with a driver's.
#pragma once

#include <variant>

#include "system/toolkit.hpp"
#include "task/course_files.hpp"
#include "task/signature.hpp"
#include "task/task.hpp"

namespace warpgrade {

struct MainFunction {};
using BuildEntry = std::variant<MainFunction, Signature>;

BuildEntry entry_to_build(const Task& task);
struct CourseProject;

struct BuildRequest {
  Sources sources;
  Sources headers;  // found by #include after the submission's own
  BuildEntry entry;
  std::vector<std::string> defines;
  unsigned architecture = default_architecture;
  unsigned card_architecture = 0;  // of the local GPU, if there is one
  bool accepts_legacy = true;
  std::shared_ptr<const CourseProject> course;  // null for a program that belongs to no course or project
  std::vector<std::string> flags;               // for nvcc, which a user of `run` has asked for
  std::vector<std::string> libraries;           // likewise, without their -l
};

struct Build {
  bool succeeded = false;
  std::vector<Finding> findings;
  std::string key;
  fs::path module;
  fs::path library_folder;  // of the toolkit
  std::string source_root;
  std::vector<std::string> imports;  // the library functions that the entry can reach
  std::map<std::string, KernelResources> kernels;
  std::optional<Fix> fix;                           // the simulator runs it with this fault forgiven
  std::vector<std::string> course_imports;          // those of the imports that only the course's files use
  std::map<std::string, std::string> course_files;  // their names, by their paths in debug information
  std::map<std::string, unsigned> stack_frames;     // as in SimulatorJob
};

// Takes the build from the cache if it is there. What is wrong with the sources is in the findings.
Build build_submission(const Toolkit& toolkit, const Confinement& confinement, const BuildRequest& request);

// Changes whenever the build could.
std::string build_key(const Toolkit& toolkit, const Confinement& confinement, const BuildRequest& request);

// "cublas" for cublasSgemm; empty unless the symbol belongs to one of NVIDIA's libraries other than the
// runtime.
std::string_view library_of(std::string_view symbol);
bool calls_library(const Build& build, std::string_view library);

}  // namespace warpgrade
