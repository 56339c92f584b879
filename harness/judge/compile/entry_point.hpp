// How a build is entered: through the program's main, or through a call stub for the task's entry.
#pragma once

#include <memory>
#include <variant>

#include "judge/compile/build.hpp"
#include "judge/compile/symbols.hpp"

namespace warpgrade {

// What the linker needs to make the entry callable.
struct EntryBinding {
  std::string exported;  // the one symbol that the module shows
  std::string stub;      // C++ source to link in; empty if there is none
  std::string
      local_symbol;  // one that the stub needs and that is private to its file; empty if there is none
};

class EntryPoint {
 public:
  static std::unique_ptr<EntryPoint> make(const BuildEntry& entry);
  virtual ~EntryPoint() = default;

  // For the build's cache key.
  virtual std::string identity() const = 0;
  // Whether a main in the submission is dead code, of which each file may then have its own.
  virtual bool ignores_main() const = 0;
  // Source that follows each of the submission's files. A file that it does not fit is compiled without.
  virtual std::string epilogue(bool is_cuda) const = 0;
  // What the compiler's error in the epilogue shows about the submission, if anything.
  virtual std::optional<Finding> explain_epilogue_error(std::string_view message) const = 0;
  // The finding is a missing-entry.
  virtual std::variant<EntryBinding, Finding> bind(
      const Symbols& symbols, const std::map<std::string, KernelResources>& kernels) const = 0;
};

}  // namespace warpgrade
