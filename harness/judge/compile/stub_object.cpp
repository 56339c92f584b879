#include "judge/compile/stub_object.hpp"

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/locations.hpp"
#include "system/text/digest.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {

std::string stub_object(const Toolkit& toolkit, const Confinement& confinement, const std::string& source) {
  const fs::path file = cache_folder("stubs") / Digest("call stub 1")
                                                    .add("toolkit", toolkit.description())
                                                    .add("host compiler", toolkit.host_compiler.string())
                                                    .add("source", source)
                                                    .hex();
  const std::optional<std::string> cached = read_file_if_present(file);
  if (cached && cached->starts_with("\177ELF")) return *cached;
  const TempFolder scratch;
  write_file(scratch.path() / "call.cpp", source);
  const ProcessResult result = run_sandboxed(
      confinement,
      toolkit_command(toolkit, {toolkit.host_compiler, "-std=c++17", "-O1", "-fPIC", "-w", "-c", "call.cpp"},
                      scratch.path()));
  if (!result.succeeded()) {
    throw GraderFault(fmt::format("the compiler {} on the call of the entry: {}", describe_ending(result),
                                  printable(trim(result.standard_error.substr(0, 500)))));
  }
  std::string object = read_file(scratch.path() / "call.o");
  publish_file(file, object);
  return object;
}

}  // namespace warpgrade
