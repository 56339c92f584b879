// Compiles a submission into one shared object, which both back ends load.
// Only main or the call stub is visible in it, so the student's other names cannot collide with a driver's.
#pragma once

#include <variant>

#include "system/toolkit.hpp"
#include "task/signature.hpp"
#include "task/task.hpp"

namespace warpgrade {

struct MainFunction {};
using BuildEntry = std::variant<MainFunction, Signature>;

BuildEntry entry_to_build(const Task& task);

struct BuildRequest {
  Sources sources;
  Sources headers;  // found by #include after the submission's own
  BuildEntry entry;
  std::vector<std::string> defines;
  unsigned architecture = default_architecture;
  unsigned card_architecture = 0;  // of the local GPU, if there is one
  bool accepts_legacy = true;
  Sources support;  // the course's own files
};

struct Build {
  bool succeeded = false;
  std::vector<Finding> findings;
  std::string key;
  fs::path module;
  std::string source_root;
  std::vector<std::string> imports;  // the library functions that the entry can reach
  std::map<std::string, KernelResources> kernels;
  std::optional<Fix> fix;  // the simulator runs it with this fault forgiven
};

// Takes the build from the cache if it is there. What is wrong with the sources is in the findings.
Build build_submission(const Toolkit& toolkit, const Confinement& confinement, const BuildRequest& request);

// Whether a file of this name is compiled, rather than only included: "a.cu", "A.CU", "a.cu.txt", "a.cpp".
bool is_compiled_file(std::string_view name);
bool is_header_file(std::string_view name);

// "cublas" for cublasSgemm; empty unless the symbol belongs to one of NVIDIA's libraries other than the
// runtime.
std::string_view library_of(std::string_view symbol);

}  // namespace warpgrade
