#include "tools/bench/example_class.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace warpgrade::bench {

void copy_course(const Bench& bench) {
  for (const char* part : {"assignments", "reference"})
    fs::copy(repository(part), bench.folder() / part, fs::copy_options::recursive);
}

Words copy_submissions(const Bench& bench, const fs::path& task) {
  constexpr std::size_t submissions_per_task = 9;
  Words paths;
  for (const auto& entry : fs::directory_iterator(repository("submissions" / task))) {
    if (entry.path().extension() == ".cu") paths.push_back("submissions" / task / entry.path().filename());
  }
  std::ranges::sort(paths);
  paths.resize(std::min(paths.size(), submissions_per_task));
  for (const std::string& path : paths) write_file(bench.folder() / path, read_file(repository(path)));
  return paths;
}

std::string bare_compile(const Bench& bench, const Words& files) {
  write_file(bench.folder() / "to-compile", fmt::format("{}\n", fmt::join(files, "\n")));
  setenv("NVCC", nvcc_program().c_str(), 1);
  return fmt::format(R"(xargs -a to-compile -P {} -I @ "$NVCC" -c @ -o /dev/null)", bench.jobs);
}

}  // namespace warpgrade::bench
