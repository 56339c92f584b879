#include "judge/backends/gpu/card.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "protocol/driver_failure.hpp"
#include "protocol/libraries.hpp"
#include "system/errors.hpp"
#include "system/locations.hpp"
#include "system/parallel.hpp"
#include "system/sandbox/gpu_devices.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {

namespace {

// What the driver's probe prints, line by line.
enum ProbeLine : std::uint8_t {
  name_line,
  architecture_line,
  bus_line,
  count_line,
  multiprocessors_line,
  kilohertz_line,
  memory_kilohertz_line,
  bus_bits_line,
  cache_bytes_line,
  probe_lines
};

struct Probed {
  Card card;
  std::size_t visible_cards = 0;
};

Probed probe_card(const Confinement& confinement, const Toolkit& toolkit, const std::string& selector) {
  const TempFolder scratch;
  const ProcessResult probe = run_sandboxed(
      confinement, gpu_driver_command(toolkit, {.selector = selector}, {"probe"}, scratch.path()));
  const std::vector<std::string> lines = split(probe.standard_output, '\n');
  if (!probe.succeeded() || lines.size() != probe_lines) {
    const std::string said =
        printable_line(trim(replace_all(probe.standard_error, driver_failure_prefix, "")));
    throw GraderFault(said.empty() ? "its test " + describe_ending(probe) : said);
  }
  const auto number = [&](ProbeLine line) { return std::stod(lines[line]); };
  const auto architecture = static_cast<unsigned>(number(architecture_line));
  const double lanes = architecture <= 80 ? 64 : 128;
  // Memory moves data on both edges of its clock, and a fused multiply-add is two operations.
  const CardLimits limits{2e3 * number(memory_kilohertz_line) * number(bus_bits_line) / 8,
                          2e3 * number(kilohertz_line) * number(multiprocessors_line) * lanes,
                          number(cache_bytes_line)};
  return {{printable_line(lines[name_line]), architecture, 0, lines[bus_line], limits, selector},
          std::stoul(lines[count_line])};
}

// CUDA numbers the visible cards in the order in which the variable lists them.
std::string selector_of(std::size_t index) {
  const std::vector<std::string> listed = split(environment_value("CUDA_VISIBLE_DEVICES"), ',');
  return index < listed.size() ? std::string(trim(listed[index])) : std::to_string(index);
}

bool names_mig_instance(const std::string& selector) {
  return selector.starts_with("MIG-");
}

}  // namespace

Command gpu_driver_command(const Toolkit& toolkit, const Card& card,
                           const std::vector<std::string>& arguments, const fs::path& scratch) {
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
  if (const char* order = std::getenv("CUDA_DEVICE_ORDER"))
    command.environment.push_back(fmt::format("CUDA_DEVICE_ORDER={}", order));
  if (const char* visible =
          card.selector.empty() ? std::getenv("CUDA_VISIBLE_DEVICES") : card.selector.c_str())
    command.environment.push_back(fmt::format("CUDA_VISIBLE_DEVICES={}", visible));
  return command;
}

void provide_module(Command& command, const Build& build) {
  command.readable.push_back(build.module);
  std::vector<std::string_view> libraries;
  for (const std::string_view library : simulated_libraries) {
    if (calls_library(build, library)) libraries.push_back(library);
  }
  command.environment.push_back(fmt::format("{}={}", libraries_variable, fmt::join(libraries, " ")));
}

CardSearch find_cards(const Confinement& confinement, const Toolkit& toolkit) {
  // The probe is warpgrade's own code, so it may be that first use. Any failure shows again below.
  if (gpu_nodes_await_first_use()) probe_cards({Isolation::none}, toolkit);
  if (!fs::exists("/dev/nvidiactl") && !fs::exists("/dev/dxg"))
    return {.obstacle = "this machine has no NVIDIA GPU"};
  return probe_cards(confinement, toolkit);
}

CardSearch probe_cards(const Confinement& confinement, const Toolkit& toolkit) {
  CardSearch search{.has_driver = true};
  if (toolkit.runtime_library.empty())
    return {.has_driver = true, .obstacle = "the toolkit has no shared libcudart"};
  Probed first;
  try {
    first = probe_card(confinement, toolkit, "");
  } catch (const GraderFault& fault) {
    return {.has_driver = true, .obstacle = fmt::format("the GPU cannot be used: {}", fault.what())};
  }
  if (first.visible_cards > 1 || names_mig_instance(selector_of(0))) first.card.selector = selector_of(0);
  search.all.resize(std::max<std::size_t>(first.visible_cards, 1));
  search.all.front() = first.card;
  run_in_parallel(search.all.size() - 1, available_cores(), [&](std::size_t other) {
    try {
      search.all[other + 1] = probe_card(confinement, toolkit, selector_of(other + 1)).card;
    } catch (const GraderFault&) {
      // A card that is broken, or that is someone else's alone, is left out.
    }
  });
  std::erase_if(search.all, [](const Card& card) { return card.architecture == 0; });
  const ProcessResult known =
      run_sandboxed(confinement, toolkit_command(toolkit, {toolkit.nvcc, "--list-gpu-code"}, {}));
  for (Card& card : search.all) {
    if (std::ranges::count(split(known.standard_output, '\n'), fmt::format("sm_{}", card.architecture)) > 0)
      card.compiled_architecture = card.architecture;
  }
  search.card = search.all.at(0);
  return search;
}

std::vector<Card> cards_for(const Task& task, const std::vector<Card>& cards) {
  // A submission is only ever shown one card.
  if (task.devices > 1) return {};
  std::vector<Card> chosen = cards;
  std::erase_if(chosen, [&](const Card& card) { return card.architecture < task.architecture; });
  std::stable_partition(chosen.begin(), chosen.end(), [&](const Card& card) { return can_time(task, card); });
  const std::string model = chosen.empty() ? "" : chosen.front().name;
  std::erase_if(chosen, [&](const Card& card) { return card.name != model; });
  return chosen;
}

bool can_time(const Task& task, const Card& card) {
  return contains(lower_case(card.name), lower_case(task.gpu));
}

fs::path card_lock_path(const Card& card) {
  // A card's MIG instances share its address, but do not disturb each other.
  const std::string instance = names_mig_instance(card.selector) ? replace_all(card.selector, "/", "-") : "";
  return "/tmp/warpgrade-gpu-" + card.bus_address + instance + ".lock";
}

}  // namespace warpgrade
