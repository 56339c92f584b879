// Which of a submission's files are compiled, and how.
// nvcc passes file names through a shell, so it is only ever given a wrapper that includes the student's
// file.
#pragma once

#include "judge/compile/legacy.hpp"

namespace warpgrade {

// The names of all that warpgrade puts beside the student's files start with this.
inline constexpr std::string_view own_file_prefix = ".warpgrade-";
// What the compiler calls the source that follows the student's in a wrapper.
inline constexpr std::string_view epilogue_name = ".warpgrade-epilogue";

struct Unit {
  std::string source;
  std::string wrapper;
  std::string object;
  bool is_cuda = true;
};

// Every source file that no other file includes.
std::vector<Unit> choose_units(const Sources& sources);

std::string wrapper_text(const Unit& unit, const std::vector<const Shim*>& shims, std::string_view epilogue);

struct Include {
  std::string name;
  bool quoted = false;
};

// The #include lines of a file, whether or not the preprocessor reaches them.
std::vector<Include> includes_of(std::string_view source);

// A relative name that can stand in an #include and stays inside the submission.
std::string safe_source_name(std::string_view name);

}  // namespace warpgrade
