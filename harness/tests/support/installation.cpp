#include "tests/support/installation.hpp"

#include <unistd.h>

namespace warpgrade::testing {

Words as_ordinary_user(Words words) {
  if (geteuid() == 0)
    words.insert(words.begin(), {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"});
  return words;
}

bool ordinary_user_has_nvcc() {
  return execute(as_ordinary_user({"test", "-x", machine().toolkit.nvcc}), "/").code == 0;
}

std::string output_of(const Words& words, const fs::path& folder, const Words& environment) {
  const ProcessResult process = execute(words, folder, environment);
  REQUIRE_MESSAGE(process.succeeded(), fmt::format("{}\n", fmt::join(words, " ")), process.standard_output,
                  process.standard_error);
  return process.standard_output;
}

Words mock_installers(const fs::path& folder) {
  for (const char* name : {"apt-get", "curl", "dpkg", "sudo"}) {
    const fs::path mock = folder / "mocks" / name;
    write_file(mock, fmt::format("#!/bin/sh\necho {} \"$@\" >> '{}/installs'\n", name, folder.string()));
    fs::permissions(mock, fs::perms::all);
  }
  return {fmt::format("PATH={}/mocks:/usr/bin:/bin", folder.string()),
          "CUDA_HOME=" + machine().toolkit.root.string()};
}

}  // namespace warpgrade::testing
