// warpgrade calibrate: measures this machine's GPU, and writes the description that estimates need.
#include <fmt/format.h>

#include "cli/context.hpp"
#include "judge/estimate/calibration.hpp"
#include "system/errors.hpp"

namespace warpgrade::cli {
namespace {

Exit calibrate(const Options& options) {
  const Machine machine = inspect_machine(isolation_with_notice(options), {}, false);
  const CardSearch search = find_cards(machine.confinement, machine.toolkit);
  if (!search.card) throw GraderFault(fmt::format("there is nothing to measure: {}", search.obstacle));
  notice(fmt::format("measuring the {}; nothing else should use it meanwhile", search.card->name));
  deliver(options, calibrate_card(machine.confinement, machine.toolkit, *search.card));
  return Exit::done;
}

}  // namespace

Subcommand calibrate_command() {
  const auto options = std::make_shared<Options>();
  return {"calibrate",
          "Measure this machine's GPU, so that times on it can be estimated",
          "calibrate -o lab-card.yaml",
          {output_flag(*options), no_sandbox_flag(*options)},
          [options] { return calibrate(*options); }};
}

}  // namespace warpgrade::cli
