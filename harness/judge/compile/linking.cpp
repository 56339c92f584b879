#include "judge/compile/linking.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "judge/compile/build.hpp"
#include "protocol/libraries.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {

std::string exports_script(const std::vector<std::string>& symbols) {
  return fmt::format("{{ global: \"{}\"; local: *; }};\n", fmt::join(symbols, "\"; \""));
}

std::vector<std::string> module_flags(const fs::path& host_compiler, const fs::path& exports) {
  std::vector<std::string> flags = {
      "-shared",
      fmt::format("-Wl,--version-script={},--gc-sections,-Bsymbolic,-z,lazy,-z,noexecstack",
                  exports.string()),
      // The debug information of discarded code, such as an unused main, claims the addresses from 0 up.
      "-Wl,-Ttext-segment=0x10000000"};
  // A driver has loaded the system's C++ library before the module, and that may be older than the one that
  // a compiler from a cluster's module or from conda brings along.
  const fs::path root = fs::canonical(host_compiler).parent_path().parent_path();
  const auto has_library = [&](const char* folder) { return fs::exists(root / folder / "libstdc++.so.6"); };
  if (root != "/usr" && (has_library("lib") || has_library("lib64"))) flags.emplace_back("-static-libstdc++");
  return flags;
}

std::vector<std::string> library_flags(const std::vector<std::string>& undefined,
                                       const fs::path& toolkit_libraries) {
  std::set<std::string> flags;
  for (const std::string& symbol : undefined) {
    if (!is_identifier(symbol)) continue;
    if (symbol.starts_with("cuda") || symbol.starts_with("__cuda"))
      flags.insert("-Wl,--ignore-unresolved-symbol=" + symbol);
    if (symbol.starts_with("omp_") || symbol.starts_with("GOMP_")) flags.insert("-lgomp");
    if (symbol.starts_with("nvtx")) flags.insert("-lnvToolsExt");  // before CUDA 12.9
    if (is_simulated_library(library_of(symbol))) {
      flags.insert("-Wl,--ignore-unresolved-symbol=" + symbol);
    } else if (!library_of(symbol).empty()) {
      flags.insert(fmt::format("-l{}", library_of(symbol)));
    }
  }
  const std::string folder = toolkit_libraries.string() + "/";
  std::vector<std::string> arguments = {"-L" + folder, "-Wl,-rpath," + folder, "-Wl,--as-needed", "-pthread"};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  // The device runtime's own calls into the runtime cannot be listed beforehand.
  arguments.emplace_back(uses_device_runtime(undefined) ? "-lcudadevrt" : "-Wl,-z,defs");
  return arguments;
}

bool uses_device_runtime(const std::vector<std::string>& undefined) {
  return std::ranges::any_of(undefined, [](const std::string& symbol) {
    return symbol.starts_with("__fatbinwrap") && contains(symbol, "cuda_device_runtime");
  });
}

}  // namespace warpgrade
