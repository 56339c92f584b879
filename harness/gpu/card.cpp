#include "gpu/card.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "driver/entry.hpp"
#include "os/locations.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace warpgrade {

Command gpu_driver_command(const Toolkit& toolkit, const std::vector<std::string>& arguments,
                           const fs::path& scratch) {
  Command command{.arguments = {helper_program("gpu-driver"), toolkit.runtime_library},
                  .readable = {toolkit.root},
                  .scratch = scratch,
                  .uses_gpu = true};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  // Containers and clusters keep the driver's libraries in folders of their own.
  std::vector<std::string> driver_folders;
  for (const std::string& folder : split(environment_value("LD_LIBRARY_PATH"), ':')) {
    std::error_code error;
    if (!fs::exists(fs::path(folder) / "libcuda.so.1", error)) continue;
    driver_folders.push_back(fs::canonical(folder).string());
    command.readable.emplace_back(driver_folders.back());
  }
  command.environment = {fmt::format("LD_LIBRARY_PATH={}", fmt::join(driver_folders, ":")),
                         "CUDA_CACHE_DISABLE=1"};
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES"))
    command.environment.push_back(fmt::format("CUDA_VISIBLE_DEVICES={}", visible));
  return command;
}

CardSearch find_card(const Confinement& confinement, const Toolkit& toolkit) {
  if (!fs::exists("/dev/nvidiactl") && !fs::exists("/dev/dxg"))
    return {.obstacle = "this machine has no NVIDIA GPU"};
  if (toolkit.runtime_library.empty())
    return {.has_driver = true, .obstacle = "the toolkit has no shared libcudart"};
  const TempFolder scratch;
  const ProcessResult probe =
      run_sandboxed(confinement, gpu_driver_command(toolkit, {"probe"}, scratch.path()));
  const std::vector<std::string> lines = split(probe.standard_output, '\n');
  if (!probe.succeeded() || lines.size() != 3) {
    const std::string said =
        printable_line(trim(replace_all(probe.standard_error, driver_failure_prefix, "")));
    return {.has_driver = true,
            .obstacle =
                "the GPU cannot be used: " + (said.empty() ? "its test " + describe_ending(probe) : said)};
  }
  Card card{printable_line(lines[0]), static_cast<unsigned>(std::stoul(lines[1])), 0, lines[2]};
  const ProcessResult known =
      run_sandboxed(confinement, toolkit_command(toolkit, {toolkit.nvcc, "--list-gpu-code"}, {}));
  if (std::ranges::count(split(known.standard_output, '\n'), "sm_" + lines[1]) > 0)
    card.compiled_architecture = card.architecture;
  return {card, true, ""};
}

}  // namespace warpgrade
