#include "judge/estimate/calibration.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "judge/compile/build.hpp"
#include "judge/estimate/card_description.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

constexpr std::string_view calibration_source =
#include "judge/estimate/calibration.cu.inc"
    ;

std::string yaml_quoted(const std::string& text) {
  return "'" + replace_all(printable_line(text), "'", "''") + "'";
}

}  // namespace

std::string short_card_name(const std::string& title) {
  std::string name;
  for (const std::string& word : split(replace_all(title, "-", " "), ' ')) {
    if (word == "NVIDIA" || word == "GeForce" || word == "Tesla" || word == "Quadro") continue;
    const bool has_number = name.find_first_of("0123456789") != std::string::npos;
    if (has_number && word != "Ti" && word != "SUPER" && word != "Ada") break;
    name += word;
  }
  return name.empty() ? "GPU" : name;
}

std::string describe_card(const std::string& title, const std::string& figures) {
  std::string text = fmt::format("# Written by warpgrade calibrate.\nname: {}\ntitle: {}\nmeasured: true\n{}",
                                 yaml_quoted(short_card_name(title)), yaml_quoted(title), figures);
  try {
    parse_card_description(text, "the measurement");
  } catch (const InputError& error) {
    throw GraderFault(fmt::format("the GPU gave figures that make no sense: {}", error.what()));
  }
  return text;
}

std::string calibrate_card(const Confinement& confinement, const Toolkit& toolkit, const Card& card) {
  BuildRequest request{.sources = {{"calibration.cu", std::string(calibration_source)}}};
  request.architecture = std::min(request.architecture, card.architecture);
  request.card_architecture = card.compiled_architecture;
  const Build build = build_submission(toolkit, confinement, request);
  if (!build.succeeded) {
    throw GraderFault("the micro-benchmarks do not compile with this toolkit" +
                      (build.findings.empty() ? "" : ": " + build.findings.front().message));
  }
  const TempFolder scratch;
  Command command = gpu_driver_command(toolkit, card, {"main", build.module}, scratch.path());
  command.readable.push_back(build.module);
  command.limits.wall_seconds = command.limits.cpu_seconds = 300;
  const FileLock undisturbed(card_lock_path(card));
  const ProcessResult process = run_sandboxed(confinement, std::move(command));
  if (!process.succeeded()) {
    throw GraderFault(fmt::format("the micro-benchmarks failed: the program {}. {}", describe_ending(process),
                                  printable_line(process.standard_error)));
  }
  return describe_card(card.name, process.standard_output);
}

}  // namespace warpgrade
